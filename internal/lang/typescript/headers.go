package typescript

import (
	"cmp"
	"strings"

	"featlens/internal/lang"
)

func readCalls(filePath, text string) (c lang.Calls) {
	x, err := extract(filePath, []byte(text))
	if err != nil {
		return c
	}
	c.IsLoose = x.javaScript
	for n := range x.root.Descendants() {
		switch kind, list := n.Kind(), n.Field("arguments"); {
		case kind == "call_expression" && list.Kind() == "arguments", kind == "new_expression":
			// The grammar takes `await f<T>()` for a call of `await f`.
			callee := unwrap(cmp.Or(n.Field("function"), n.Field("constructor")))
			if callee.Kind() == "await_expression" {
				callee = callee.First()
			}
			call := lang.Call{Name: cmp.Or(callee.Field("property"), callee).Span()}
			for argument := range list.Children() {
				if call.IsOpen = call.IsOpen || argument.Kind() == "spread_element"; !call.IsOpen {
					call.Positional++
				}
			}
			c.Calls = append(c.Calls, call)
		case isFunctionValue(n) || strings.HasSuffix(kind, "function_declaration") || strings.Contains(kind, "method_") || kind == "function_signature":
			c.Headers = append(c.Headers, headerOf(n))
		}
	}
	return c
}

func headerOf(function node) lang.Header {
	annotation := func(n node) string { return strings.TrimSpace(strings.TrimPrefix(n.Text(), ":")) }
	list := cmp.Or(function.Field("parameters"), function.Field("parameter"))
	h := lang.Header{List: list.Span(), Result: annotation(function.Field("return_type")), IsAsync: has(function, "async")}
	if list.Kind() == "identifier" {
		h.Parameters = []lang.Parameter{{Name: list.Text(), ByPosition: true}}
	}
	for n := range list.Children() {
		if pattern := n.Field("pattern"); pattern.Exists() && pattern.Text() != "this" {
			h.Parameters = append(h.Parameters, lang.Parameter{
				Name: lang.OneLine(pattern.Text()), Type: annotation(n.Field("type")), ByPosition: true,
				IsOptional: n.Kind() == "optional_parameter" || n.Field("value").Exists(), IsRest: pattern.Kind() == "rest_pattern",
			})
		}
	}
	return h
}
