package typescript

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"featlens/internal/code"
)

// value walks an expression, recording its references, and returns its type.
// The expected type is what the context wants, which gives a callback's
// parameters theirs.
func (x *extractor) value(n node, expected code.ExprID) code.ExprID {
	switch n.Kind() {
	case "", "null", "undefined", "regex", "comment", "property_identifier", "jsx_text", "jsx_closing_element":
		return 0
	case "identifier", "shorthand_property_identifier", "member_expression":
		return x.reference(n, code.Uses)
	case "this":
		return x.narrowedAs("this", "this", x.this)
	case "super":
		return x.super
	case "string", "number", "true", "false":
		return x.literal(nameOf(n))
	case "subscript_expression":
		return x.subscript(n, code.Uses)
	case "call_expression":
		return x.call(n, opCall, n.Field("function"), expected)
	case "new_expression":
		return x.call(n, opNew, n.Field("constructor"), expected)
	case "arrow_function", "function_expression", "generator_function", "function_declaration", "generator_function_declaration",
		"function_signature", "method_definition", "method_signature", "abstract_method_signature":
		return x.functionOf(n, expected, x.docAt(n.Start()))
	case "class", "class_declaration":
		return x.localClass(n)
	case "object":
		return x.object(n, expected)
	case "array":
		return x.array(n, expected)
	case "parenthesized_expression":
		if doc := x.docAt(n.Start()); x.javaScript && strings.Contains(doc.text, "@type") && !strings.Contains(doc.text, "{const}") {
			cast := x.tagType(doc, "type")
			x.value(n.First(), cast)
			return cast
		}
		return x.value(n.First(), expected)
	case "non_null_expression", "spread_element", "jsx_expression":
		return x.value(n.First(), expected)
	case "as_expression":
		if has(n, "const") {
			return x.value(n.First(), expected)
		}
		return x.cast(n.First(), n.Last())
	case "type_assertion":
		return x.cast(n.Last(), n.First().First())
	case "satisfies_expression":
		return x.value(n.First(), x.detachedType(n.Last()))
	case "instantiation_expression":
		return x.apply(x.value(n.First(), 0), n.Field("type_arguments"))
	case "await_expression":
		return x.wrap(opAwait, x.value(n.First(), expected))
	case "yield_expression":
		yielded := x.value(n.First(), 0)
		if has(n, "*") {
			return x.wrap(opDelegate, yielded)
		}
		if x.function != nil && x.function.yields == 0 {
			x.function.yields = yielded
		}
		return 0
	case "assignment_expression", "augmented_assignment_expression":
		return x.assignment(n, n)
	case "update_expression":
		x.target(n.Field("argument"))
		return 0
	case "binary_expression":
		return x.binary(n, expected)
	case "ternary_expression":
		condition := n.Field("condition")
		x.condition(condition)
		return x.union(x.given(condition, true, n.Field("consequence"), expected), x.given(condition, false, n.Field("alternative"), expected))
	case "jsx_opening_element", "jsx_self_closing_element":
		x.jsxTag(n)
		return 0
	case "type_annotation", "type_arguments", "type_identifier":
		x.typeOf(n)
		return 0
	case "statement_block", "lexical_declaration", "variable_declaration", "expression_statement", "return_statement", "if_statement":
		x.statement(n)
		return 0
	}
	var last code.ExprID
	for child := range n.Children() {
		last = x.value(child, 0)
	}
	switch n.Kind() {
	case "sequence_expression":
		return last
	case "template_string":
		return x.Expr(opPrimitive, "string", 0)
	}
	return 0
}

// literal keeps only the texts that are short enough to be tags or keys.
func (x *extractor) literal(text string) code.ExprID {
	const longest = 48
	if len(text) > longest || strings.Contains(text, " ") {
		return x.Expr(opPrimitive, "string", 0)
	}
	return x.Expr(opLiteral, text, 0)
}

func (x *extractor) cast(operand, annotation node) code.ExprID {
	cast := x.detachedType(annotation)
	x.value(operand, cast)
	return cast
}

func (x *extractor) given(condition node, truth bool, n node, expected code.ExprID) code.ExprID {
	defer x.restore(x.enter())
	x.assume(condition, truth)
	return x.value(n, expected)
}

func (x *extractor) binary(n node, expected code.ExprID) code.ExprID {
	left, right := n.Field("left"), n.Field("right")
	switch n.Field("operator").Kind() {
	case "&&":
		x.value(left, 0)
		return x.given(left, true, right, expected)
	case "||", "??":
		first := x.value(left, expected)
		second := x.given(left, false, right, x.first(expected, first))
		if kind := right.Kind(); first != 0 && (kind == "object" || kind == "array") {
			return x.first(first, second)
		}
		return x.union(first, second)
	case "instanceof", "===", "==", "!==", "!=":
		x.condition(left)
		x.condition(right)
	default:
		x.value(left, 0)
		x.value(right, 0)
	}
	return 0
}

// reference walks an expression whose last name has the relation to the owner.
func (x *extractor) reference(n node, relation code.Relation) code.ExprID {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		if n.Text() == "exports" && x.localValue("exports") == nil {
			return x.Expr(opModule, "", 1)
		}
		return x.name(n.Line(), n.Text(), relation)
	case "member_expression", "nested_identifier":
		if n.Text() == "module.exports" {
			return x.Expr(opModule, "", 1)
		}
		member := x.refer(n.EndLine(), x.memberOf(x.reference(n.Field("object"), code.Uses), n.Field("property").Text()), relation)
		if path, root := pathOf(n); path != "" {
			return x.narrowedAs(path, root, member)
		}
		return member
	case "subscript_expression":
		return x.subscript(n, relation)
	case "non_null_expression":
		return x.reference(n.First(), relation)
	}
	return x.value(n, 0)
}

// entityName returns the expression for a dotted name, and records no reference.
func (x *extractor) entityName(n node) code.ExprID {
	defer x.restore(x.frame)
	x.owner, x.declaring = nil, nil
	return x.reference(n, code.Uses)
}

func (x *extractor) subscript(n node, relation code.Relation) code.ExprID {
	object, index := x.value(n.Field("object"), 0), n.Field("index")
	if index.Kind() == "string" {
		return x.refer(index.Line(), x.memberOf(object, nameOf(index)), relation)
	}
	return x.index(object, x.value(index, 0))
}

func (x *extractor) index(object, key code.ExprID) code.ExprID {
	if object == 0 {
		return 0
	}
	return x.Expr(opIndex, "", 0, object, key)
}

func (x *extractor) at(list code.ExprID, position int) code.ExprID {
	return x.index(list, x.literal(strconv.Itoa(position)))
}

// target walks what is assigned to, and returns its declared type.
func (x *extractor) target(n node) code.ExprID {
	if path, _ := pathOf(n); path != "" {
		x.forget(path)
	}
	return x.reference(n, code.Defines)
}

// assign gives a local that has no type yet that of its new value.
func (x *extractor) assign(name node, value code.ExprID) {
	x.forget(name.Text())
	x.name(name.Line(), name.Text(), code.Defines)
	if l := x.localValue(name.Text()); l != nil && !l.annotated {
		if op := x.File.Exprs[l.expr].Op; l.expr == 0 || op == opLiteral {
			l.expr = value
		}
	}
}

func (x *extractor) assignment(n, statement node) code.ExprID {
	left, right := n.Field("left"), n.Field("right")
	if kind := left.Kind(); kind == "object_pattern" || kind == "array_pattern" {
		value := x.value(right, 0)
		x.pattern(left, value, x.assign)
		return value
	}
	var doc comment
	if x.javaScript && n != statement {
		doc = x.docAt(statement.Start())
	}
	// The right side still sees what conditions said about the left.
	var expected code.ExprID
	if path, _ := pathOf(left); path == "" {
		expected = x.target(left)
	} else if l := x.localValue(path); l != nil {
		expected = l.resolve()
	} else {
		expected = x.entityName(left)
	}
	x.declareAssigned(n, statement)
	value := x.initialiser(node{}, right, doc, expected)
	if left.Kind() == "identifier" {
		x.assign(left, value)
		if l := x.localValue(left.Text()); l != nil && l.expr != value && value != 0 && n.Kind() == "assignment_expression" {
			put(&x.scope.narrowed, left.Text(), x.Expr(opIfType, "=", 1, l.expr, value))
		}
	} else if path, _ := pathOf(left); path != "" {
		x.target(left)
	}
	isOnThis := left.Kind() == "member_expression" && left.Field("object").Kind() == "this"
	if x.javaScript && x.class != nil && isOnThis && n.Kind() == "assignment_expression" {
		x.assignedAttribute(left.Field("property"), statement, x.tagType(doc, "type"), value)
	}
	if n.Kind() != "assignment_expression" {
		return x.first(expected, value)
	}
	return value
}

func (x *extractor) array(n node, expected code.ExprID) code.ExprID {
	const longestTuple = 4
	defer x.restore(x.frame)
	x.holder = nil
	var elements []code.ExprID
	isTuple := true
	for child := range n.Children() {
		element := x.value(child, x.wrap(opElement, expected))
		if child.Kind() == "spread_element" {
			element, isTuple = x.wrap(opElement, element), false
		}
		if len(elements) <= longestTuple {
			elements = append(elements, element)
		}
	}
	if isTuple && len(elements) > 1 && len(elements) <= longestTuple {
		return x.Expr(opList, "", 0, elements...)
	}
	return x.builtin("Array", x.union(elements...))
}

func (x *extractor) call(n node, op uint8, function node, expected code.ExprID) code.ExprID {
	arguments := n.Field("arguments")
	if specifier := specifierOf(n); specifier.Exists() {
		return x.Expr(opModule, nameOf(specifier), 1)
	}
	if specifier := arguments.OfKind("string"); function.Kind() == "import" && specifier.Exists() {
		return x.builtin("Promise", x.Expr(opModule, nameOf(specifier), 0))
	}
	callee := x.reference(function, code.Calls)
	if function.Kind() == "super" && x.class != nil {
		callee, op = x.refer(n.Line(), x.class.Type, code.Calls), opNew
	}
	x.guards[n] = callee
	callee = x.apply(callee, n.Field("type_arguments"))
	if arguments.Kind() == "template_string" {
		x.value(arguments, 0)
		return x.wrap(op, x.tagArguments(callee, function, arguments))
	}
	x.declareCallbacks(n)
	count := int32(arguments.Count())
	// While the arguments are read, args is the operand list of an opArgument.
	args := []code.ExprID{callee, expected}
	for argument := range arguments.Children() {
		if len(args) > maxAlternatives {
			x.value(argument, 0)
			continue
		}
		var wanted code.ExprID
		if callee != 0 && takesContext(argument) {
			wanted = x.first(x.Expr(opArgument, map[uint8]string{opNew: "new"}[op], count, args...), x.selectorType(n, callee))
		}
		value := x.value(argument, wanted)
		if argument.Kind() == "spread_element" {
			value = x.wrap(opElement, value)
		}
		args = append(args, value)
	}
	if callee == 0 {
		return 0
	}
	args[1] = callee
	return x.first(x.Expr(op, "", 0, args[1:]...), x.storeResult(n, callee))
}

// takesContext reports whether the expression may hold a callback.
func takesContext(n node) bool {
	switch n.Kind() {
	case "identifier", "member_expression", "string", "number", "this", "template_string", "true", "false", "null", "undefined":
		return false
	}
	return true
}

// apply gives a generic type or function its type arguments, if there are any.
func (x *extractor) apply(generic code.ExprID, arguments node) code.ExprID {
	args := []code.ExprID{generic}
	for argument := range arguments.Children() {
		args = append(args, x.typeOf(argument))
	}
	if generic == 0 || len(args) == 1 {
		return generic
	}
	return x.Expr(opApply, "", 0, args...)
}

func (x *extractor) jsxTag(n node) {
	// The older JSX transform turns every tag into a call on React.
	x.mentioned["React"] = true
	name := n.Field("name")
	var props code.ExprID
	initial, _ := utf8.DecodeRuneInString(name.Text())
	if name.Kind() == "member_expression" || name.Kind() == "identifier" && !unicode.IsLower(initial) {
		props = x.wrap(opParameter, x.apply(x.reference(name, code.Calls), n.Field("type_arguments")))
	}
	for attribute := range n.Children() {
		switch attribute.Kind() {
		case "jsx_attribute":
			x.declareHandler(attribute)
			x.value(attribute.Last(), x.refer(attribute.Line(), x.memberOf(props, attribute.First().Text()), code.Uses))
		case "jsx_expression":
			x.value(attribute, 0)
		}
	}
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
