package python

import (
	"strings"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

func isDocstring(statement syntax.Node) bool {
	kind := statement.First().Kind()
	return statement.Kind() == "expression_statement" && (kind == "string" || kind == "concatenated_string")
}

// stringContent returns what stands between a literal's quotes.
func stringContent(literal syntax.Node) string {
	if literal.Kind() == "concatenated_string" {
		var joined strings.Builder
		for part := range literal.Children() {
			joined.WriteString(stringContent(part))
		}
		return joined.String()
	}
	return literal.OfKind("string_content").Text()
}

// docstring returns the documentation of a module's or a definition's body,
// without the indentation that its lines share.
func docstring(body syntax.Node) string {
	statement := body.First()
	if !isDocstring(statement) {
		return ""
	}
	content := stringContent(statement.First())
	first, rest, _ := strings.Cut(content, "\n")
	shared := len(rest)
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) != "" {
			shared = min(shared, len(lang.Indentation(line)))
		}
	}
	var doc strings.Builder
	doc.Grow(len(content))
	doc.WriteString(first + "\n")
	for line := range strings.Lines(rest) {
		doc.WriteString(line[min(shared, len(lang.Indentation(line))):])
	}
	return strings.TrimSpace(doc.String())
}

// resultKey stands for the result among the parameters' names.
const resultKey = "return"

// docTypes returns the types that a docstring gives to the parameters and the
// result, in the Sphinx, epydoc, Google and NumPy styles.
func docTypes(doc string) map[string]string {
	types := map[string]string{}
	for line := range strings.Lines(doc) {
		line = strings.TrimSpace(line)
		isField := strings.HasPrefix(line, ":") || strings.HasPrefix(line, "@")
		if isField {
			line = line[1:]
		}
		head, tail, found := strings.Cut(line, ":")
		if !found {
			continue
		}
		first, second, _ := strings.Cut(head, " ")
		var name, kind string
		switch {
		case isField && first == "rtype":
			name, kind = resultKey, tail
		case isField && first == "type":
			name, kind = second, tail
		case isField && first == "param":
			kind, name, _ = strings.Cut(second, " ")
		case !isField && strings.HasPrefix(second, "("):
			name, kind = first, second
		case !isField && second == "" && first != head:
			name, kind = first, tail
		}
		if name != "" && strings.ContainsFunc(kind, unicode.IsUpper) {
			types[name] = kind
		}
	}
	return types
}

// docType finds the class in a type written as prose, such as "list of :class:`a.B`".
func (x *extractor) docType(prose string) code.ExprID {
	inContainer := false
	for word := range strings.FieldsFuncSeq(prose, func(r rune) bool { return r != '.' && lang.IsSeparator(r) }) {
		word = strings.Trim(word, ".")
		simple := word[strings.LastIndex(word, ".")+1:]
		switch lower := strings.ToLower(simple); {
		case isSequenceType(lower):
			inContainer = true
		case len(simple) > 1 && simple != lower && lower != "optional" && lower != "union" && !isBuiltin(lower) && !isBuiltin(simple):
			class := x.Expr(opDocType, word, 0)
			if inContainer {
				return x.Expr(resolve.OpList, "", 0, class)
			}
			return class
		}
	}
	return 0
}
