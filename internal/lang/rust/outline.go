package rust

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

func readOutline(_, text string) (o lang.Outline) {
	root, _, err := parse([]byte(text))
	if err != nil {
		return o
	}
	for node := range root.Descendants() {
		switch kind := node.Kind(); {
		case isComment(node):
			o.Comments = append(o.Comments, commentSpan(node))
		case kind == "string_literal" || kind == "raw_string_literal" || kind == "char_literal":
			o.Literals = append(o.Literals, node.Span())
		}
	}
	for node := range root.All() {
		if node.Kind() == "inner_attribute_item" || node.Kind() == "shebang" || node.Field("inner").Exists() {
			o.Head = min(lang.LineEnd(text, commentSpan(node).End)+1, len(text))
		}
	}
	for node, lead := range itemsOf(root) {
		// A new function goes above the tests.
		if isTests := node.Kind() == "mod_item" && lead.flags()&code.Test != 0 && node.Field("body").Exists(); !isTests {
			o.Tail = 0
		} else if o.Tail == 0 {
			o.Tail = lang.LineStart(text, lead[0].Start())
		}
	}
	for scope, node := range useDeclarations(root, "") {
		statement := lang.ImportStatement{Span: node.Span(), Binds: importsOf(node)}
		for i := range statement.Binds {
			statement.Binds[i].Scope, statement.Binds[i].Flags = scope, importFlagsOf(visibility(node))
		}
		o.Imports = append(o.Imports, statement)
	}
	findAwaits(&o, root, true)
	return o
}

// useDeclarations yields those that no attribute qualifies, each with the local name of its module.
func useDeclarations(list syntax.Node, scope string) func(func(string, syntax.Node) bool) {
	return func(yield func(string, syntax.Node) bool) {
		for node, lead := range itemsOf(list) {
			if node.Kind() == "use_declaration" && !slices.ContainsFunc(lead, isAttached) && !node.HasError() && !yield(scope, node) {
				return
			} else if node.Kind() == "mod_item" {
				for inner, node := range useDeclarations(node.Field("body"), strings.TrimPrefix(scope+"."+identifier(node.Field("name")), ".")) {
					if !yield(inner, node) {
						return
					}
				}
			}
		}
	}
}

func isAsync(function syntax.Node) bool {
	return cmp.Or(function.OfKind("function_modifiers"), function).OfKind("async").Exists()
}

func findAwaits(o *lang.Outline, node syntax.Node, mayAwait bool) {
	switch node.Kind() {
	case "function_item", "closure_expression", "async_block":
		mayAwait = isAsync(node)
	case "await_expression":
		if !mayAwait {
			o.Awaits = append(o.Awaits, node.EndLine())
		}
	}
	for child := range node.Children() {
		findAwaits(o, child, mayAwait)
	}
}

func readCalls(_, text string) (c lang.Calls) {
	root, _, err := parse([]byte(text))
	if err != nil {
		return c
	}
	for node := range root.Descendants() {
		switch node.Kind() {
		case "call_expression":
			callee := cmp.Or(node.Field("function").Field("function"), node.Field("function"))
			name, arguments := cmp.Or(callee.Field("field"), callee.Field("name"), callee), slices.Collect(node.Field("arguments").Children())
			arguments = slices.DeleteFunc(arguments, func(argument syntax.Node) bool { return argument.Kind() == "attribute_item" })
			c.Calls = append(c.Calls, lang.Call{Name: name.Span(), Arguments: lang.Arguments{Positional: len(arguments)}})
		case "token_tree":
			c.Calls = append(c.Calls, callsAmong(node)...)
		case "function_item", "function_signature_item":
			h := lang.Header{List: node.Field("parameters").Span(), Result: node.Field("return_type").Text(), IsAsync: isAsync(node)}
			for parameter := range node.Field("parameters").Children() {
				if parameter.Kind() != "attribute_item" {
					name := cmp.Or(parameter.Field("pattern"), parameter).Text()
					h.Parameters = append(h.Parameters, lang.Parameter{Name: name, Type: parameter.Field("type").Text(), ByPosition: true})
				}
			}
			c.Headers = append(c.Headers, h)
		}
	}
	return c
}

// callsAmong finds the calls in a macro's arguments. The commas of a closure or of type arguments can't be told from the call's own.
func callsAmong(tree syntax.Node) (calls []lang.Call) {
	var name syntax.Node
	for token := range tree.All() {
		if name.Kind() == "identifier" && token.Kind() == "token_tree" && token.Text()[0] == '(' {
			count, isSure, previous := 0, true, ","
			for inner := range token.All() {
				if previous == "," && inner.Kind() != "(" && inner.Kind() != ")" || previous == "(" && inner.Kind() != ")" {
					count++
				}
				previous, isSure = inner.Kind(), isSure && inner.Kind() != "|" && inner.Kind() != "<"
			}
			if isSure {
				calls = append(calls, lang.Call{Name: name.Span(), Arguments: lang.Arguments{Positional: count}})
			}
		}
		name = token
	}
	return calls
}
