package java

import (
	"cmp"
	"strings"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

func readCalls(_, text string) (c lang.Calls) {
	root, _, err := parse([]byte(text))
	if err != nil {
		return c
	}
	for n := range root.Descendants() {
		switch n.Kind() {
		case "method_invocation", "object_creation_expression", "explicit_constructor_invocation":
			name := cmp.Or(n.Field("name"), n.Field("constructor"), n.Field("type"))
			if name.Kind() == "generic_type" {
				name = name.First()
			}
			if name.Kind() == "scoped_type_identifier" {
				name = name.Last()
			}
			c.Calls = append(c.Calls, lang.Call{Name: name.Span(), Arguments: lang.Arguments{Positional: n.Field("arguments").Count()}})
		case "method_declaration", "constructor_declaration":
			c.Headers = append(c.Headers, headerOf(n))
		}
	}
	return c
}

func headerOf(method syntax.Node) lang.Header {
	list := method.Field("parameters")
	h := lang.Header{List: list.Span(), Result: strings.TrimSpace(method.Field("type").Text() + " " + method.OfKind("throws").Text())}
	for n := range list.Children() {
		switch n.Kind() {
		case "formal_parameter":
			spelled := n.Field("type").Text() + n.Field("dimensions").Text()
			h.Parameters = append(h.Parameters, lang.Parameter{Name: n.Field("name").Text(), Type: spelled, ByPosition: true})
		case "spread_parameter":
			spelled, _, _ := strings.Cut(strings.TrimPrefix(n.Text(), n.OfKind("modifiers").Text()), "...")
			h.Parameters = append(h.Parameters, lang.Parameter{Name: n.Last().Text(), Type: spelled, ByPosition: true, IsRest: true})
		}
	}
	return h
}
