package java

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Mask implements lang.Language.
func (Language) Mask(text []byte, target *code.Entity) []byte {
	d, found := locate(text, target)
	if !found {
		return text
	}
	comments, body := slices.Clone(d.comments), d.node.Field("body")
	for n := range d.node.Descendants() {
		if n == body {
			break
		}
		if isComment(n) {
			comments = append(comments, n)
		}
	}
	if body.Exists() {
		text = lang.Blank(text, body.Start(), body.End(), "")
		text = slices.Concat(text[:body.Start()], []byte("{"), text[body.Start():body.Start()+int(body.EndLine()-body.Line())], []byte("}"), text[body.Start()+int(body.EndLine()-body.Line()):])
	}
	for _, comment := range slices.Backward(comments) {
		text = lang.Blank(text, comment.Start(), comment.End(), " ")
	}
	return text
}

// locate finds the syntax of an entity that Extract found in text.
func locate(text []byte, e *code.Entity) (d declaration, found bool) {
	x, err := outline(text)
	if err != nil {
		return d, false
	}
	return x.find(e)
}

func (x *extractor) find(e *code.Entity) (d declaration, found bool) {
	if int(e.Index) < len(x.declarations) && (e.Index == 0 || x.File.Entities[e.Index].Name == e.Name) {
		return x.declarations[e.Index], true
	}
	return d, false
}
