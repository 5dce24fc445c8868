package edit

import (
	"cmp"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Mask returns the text without the body and the documentation of target, a
// callable in the facts of that text. Every other line keeps its number, and the
// target stays a callable on the same line. It parses nothing, as every query masks.
func Mask(language *lang.Language, text []byte, target *code.Entity) []byte {
	source, body := string(lang.WithoutConflicts(text)), target.Body
	lineEnds := func(span code.Span) string {
		return strings.Repeat("\n", strings.Count(source[span.Start:span.End], "\n"))
	}
	var edits []edit
	for _, doc := range target.Docs {
		if !body.Contains(doc) {
			// With no line end left, a space keeps the words on either side apart.
			edits = append(edits, edit{doc, cmp.Or(lineEnds(doc), " ")})
		}
	}
	switch written, placeholder := source[body.Start:body.End], language.Layout.Placeholder; {
	case written == "" && placeholder == "" || written == ";" || body == code.Span{}:
	case placeholder == "":
		edits = append(edits, edit{body, "{" + lineEnds(body) + "}"})
	default:
		// The placeholder takes the last line of code, so that the function and its
		// class end where they did.
		last := max(body.Start, min(lang.LineOffset(source, target.End), body.End))
		above, indent := lineEnds(code.Span{Start: body.Start, End: last}), " "
		if above != "" {
			indent = lang.Indentation(source[lang.LineOffset(source, target.Line):]) + language.Layout.Indent
		}
		edits = append(edits, edit{body, above + indent + placeholder + lineEnds(code.Span{Start: last, End: body.End})})
	}
	return []byte(apply(source, edits...))
}
