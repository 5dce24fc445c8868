package python

import (
	"bytes"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Mask implements lang.Language. It goes by indentation and not by the tree,
// because the body that it hides is often half typed.
func (editor) Mask(text []byte, target *code.Entity) []byte {
	text = lang.WithoutConflicts(text)
	source := string(text)
	start := lineOffset(source, int(target.Line))
	lastCode := lineEnd(source, lineOffset(source, int(target.End)))
	colon := headerEnd(source, start)
	if colon < 0 || colon > lastCode {
		return text
	}
	text = lang.Blank(text, lastCode, deeperLinesEnd(source, lastCode, indentation(source[start:])), "")
	return withEmptyBody(text, start, colon, lastCode)
}

// withEmptyBody puts "pass" on the body's last line, so that the function and
// its class end where they did.
func withEmptyBody(text []byte, start, colon, end int) []byte {
	filler := " pass"
	if bytes.Contains(text[colon:end], []byte("\n")) {
		filler = indentation(string(text[start:colon])) + "    pass"
	}
	return lang.Blank(text, colon, end, filler)
}

// deeperLinesEnd extends a line's end over the following lines that are
// indented more than indent.
func deeperLinesEnd(source string, end int, indent string) int {
	for at := end + 1; at < len(source); at = lineEnd(source, at) + 1 {
		line := source[at:lineEnd(source, at)]
		if strings.TrimSpace(line) == "" {
			continue
		}
		if width(indentation(line)) <= width(indent) {
			break
		}
		end = lineEnd(source, at)
	}
	return end
}
