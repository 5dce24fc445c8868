package typescript

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// locate finds a callable in the text that it was extracted from.
func locate(text []byte, callable *code.Entity) (*extractor, site, bool) {
	x, err := extract(callable.File.Path, text)
	if err != nil || int(callable.Index) >= len(x.File.Entities) {
		return nil, site{}, false
	}
	e := x.File.Entities[callable.Index]
	return x, x.sites[e], e.Name == callable.Name && x.sites[e].function.Exists()
}

// Mask implements lang.Language.
func (editor) Mask(text []byte, target *code.Entity) []byte {
	x, at, found := locate(text, target)
	if !found {
		return text
	}
	if body := at.function.Field("body"); body.Exists() {
		start, opening := body.Start(), "{"
		if arrow := at.function.OfKind("=>"); arrow.Exists() {
			start, opening = arrow.End(), " {"
		}
		text = slices.Insert(lang.Blank(text, start, body.End(), "}"), start, []byte(opening)...)
	}
	for _, doc := range slices.Backward(at.docs) {
		if doc.text == "" {
			continue
		}
		// The comments above would otherwise become the documentation.
		start := doc.start
		for above := x.docAt(start); above.text != ""; above = x.docAt(start) {
			start = above.start
		}
		text = lang.Blank(text, start, doc.start+len(doc.text), "")
	}
	return text
}
