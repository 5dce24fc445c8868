package python

import (
	"cmp"
	"strings"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

func readCalls(_, text string) (c lang.Calls) {
	root, _, err := parseTolerantly([]byte(text))
	if err != nil {
		return c
	}
	for node := range root.Descendants() {
		switch callee := node.Field("function"); node.Kind() {
		case "call":
			c.Calls = append(c.Calls, lang.Call{Name: cmp.Or(callee.Field("attribute"), callee).Span(), Arguments: argumentsOf(node)})
		case "function_definition":
			c.Headers = append(c.Headers, headerOf(node))
		}
	}
	return c
}

func argumentsOf(call syntax.Node) (a lang.Arguments) {
	if call.Field("arguments").Kind() == "generator_expression" {
		return lang.Arguments{Positional: 1}
	}
	for argument := range call.Field("arguments").Children() {
		switch argument.Kind() {
		case "keyword_argument":
			a.Keywords = append(a.Keywords, argument.Field("name").Text())
		case "list_splat", "dictionary_splat":
			a.IsOpen = true
		default:
			a.Positional++
		}
	}
	return a
}

func headerOf(function syntax.Node) lang.Header {
	list := function.Field("parameters")
	h := lang.Header{List: list.Span(), Result: function.Field("return_type").Text(), IsAsync: function.OfKind("async").Exists()}
	afterStar := false
	for node := range list.Children() {
		p := lang.Parameter{Name: parameterName(node), Type: node.Field("type").Text(), IsOptional: node.Field("value").Exists()}
		switch written := node.Text(); {
		case written == "/":
			for i := range h.Parameters {
				h.Parameters[i].ByName = false
			}
		case strings.HasPrefix(written, "**"):
			p.IsRest, p.ByName = true, true
		case strings.HasPrefix(written, "*"):
			p.IsRest, p.ByPosition, afterStar = true, true, true
		default:
			p.ByPosition, p.ByName = !afterStar, true
		}
		if p.Name != "" {
			h.Parameters = append(h.Parameters, p)
		}
	}
	return h
}
