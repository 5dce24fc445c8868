package java

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// Mask implements lang.Language.
func (editor) Mask(text []byte, target *code.Entity) []byte {
	d := locate(text, target)
	comments, body := slices.Clone(d.comments), d.node.Field("body")
	for n := range d.node.Descendants() {
		if n == body {
			break
		}
		if isComment(n) {
			comments = append(comments, n)
		}
	}
	var edits []edit
	for _, comment := range comments {
		edits = append(edits, edit{comment.Start(), comment.End(), lineEnds(comment) + " "})
	}
	if body.Exists() {
		edits = append(edits, edit{min(body.Start(), len(text)), min(body.End(), len(text)), "{" + lineEnds(body) + "}"})
	}
	return applyEdits(text, edits...)
}

func lineEnds(n syntax.Node) string { return strings.Repeat("\n", int(n.EndLine()-n.Line())) }

// locate finds the syntax of an entity that Extract found in text.
func locate(text []byte, e *code.Entity) declaration {
	x, err := outline(text)
	if err != nil {
		return declaration{}
	}
	if own := x.counterpart(e); own != nil {
		return x.declarations[own.Index]
	}
	return declaration{}
}

// counterpart returns this reading's entity for one from another reading of the
// same text, or nil for one that is only planned.
func (x *extractor) counterpart(e *code.Entity) *code.Entity {
	if int(e.Index) < len(x.File.Entities) {
		if own := x.File.Entities[e.Index]; e.Index == 0 || own.Name == e.Name && own.Kind == e.Kind {
			return own
		}
	}
	return nil
}
