package lang

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// Blank returns a copy of text in which the bytes from start to end are gone,
// except for their line ends, and filler stands where they ended.
func Blank(text []byte, start, end int, filler string) []byte {
	lineEnds := bytes.Repeat([]byte("\n"), bytes.Count(text[start:end], []byte("\n")))
	return bytes.Join([][]byte{text[:start], lineEnds, []byte(filler), text[end:]}, nil)
}

// LineStart returns the start of the line that holds the offset.
func LineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// LineEnd returns the offset of the line end at or after the offset.
func LineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

// LineOffset returns where a line starts, counting lines from 1.
func LineOffset(text string, line int32) (offset int) {
	for ; line > 1 && offset < len(text); line-- {
		offset = LineEnd(text, offset) + 1
	}
	return min(offset, len(text))
}

// Indentation returns the spaces and tabs that the text starts with.
func Indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// Width measures an indentation, with a tab as eight columns.
func Width(indent string) int { return len(indent) + 7*strings.Count(indent, "\t") }

// IsWordByte reports whether the byte can be part of an identifier in some language.
func IsWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// maxSignature keeps a large literal from becoming a value's signature.
const maxSignature = 400

// OneLine makes a signature of a declaration: white space is folded, and a long
// one is cut short with an ellipsis.
func OneLine(declaration string) string {
	var line strings.Builder
	line.Grow(min(len(declaration), maxSignature))
	previous := byte(0)
	for word := range strings.FieldsSeq(declaration) {
		if previous != 0 && previous != '(' && previous != '[' && word[0] != ')' && word[0] != ']' {
			line.WriteByte(' ')
		}
		if room := maxSignature - line.Len(); len(word) > room {
			for room > 0 && !utf8.RuneStart(word[room]) {
				room--
			}
			line.WriteString(word[:max(room, 0)] + "…")
			break
		}
		line.WriteString(word)
		previous = word[len(word)-1]
	}
	return line.String()
}

// WithoutConflicts keeps our side of each merge conflict and blanks the rest,
// so that line numbers stay. Text with no conflict is returned as it is.
func WithoutConflicts(text []byte) []byte {
	if !bytes.Contains(text, []byte("\n=======\n")) || !bytes.Contains(text, []byte("\n>>>>>>>")) {
		return text
	}
	kept := make([]byte, 0, len(text))
	inConflict, theirs := false, false
	for line := range bytes.Lines(text) {
		blank := true
		switch marker := string(line[:min(len(line), 7)]); {
		case marker == "<<<<<<<":
			inConflict = true
		case inConflict && (marker == "=======" || marker == "|||||||"):
			theirs = true
		case inConflict && marker == ">>>>>>>":
			inConflict, theirs = false, false
		default:
			blank = theirs
		}
		if blank {
			// Spaces keep byte offsets valid in the original text too.
			content := len(bytes.TrimSuffix(line, []byte("\n")))
			kept = append(append(kept, bytes.Repeat([]byte(" "), content)...), line[content:]...)
		} else {
			kept = append(kept, line...)
		}
	}
	return kept
}
