package lang

import (
	"bytes"
	"path"
	"slices"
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

// IsSeparator is the opposite of IsWordByte, for splitting text into identifiers.
func IsSeparator(r rune) bool { return r < utf8.RuneSelf && !IsWordByte(byte(r)) }

// SkipWord returns the offset just past the identifier or number that starts at the offset.
func SkipWord[T string | []byte](text T, at int) int {
	for at < len(text) && IsWordByte(text[at]) {
		at++
	}
	return at
}

// Closing returns the offset of the closer that matches the bracket at the offset, or
// the length of the text.
func Closing(text string, at int, closer byte) int {
	for depth, opener := 0, text[at]; at < len(text); at++ {
		if text[at] == opener {
			depth++
		} else if text[at] == closer {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return at
}

// Erase turns all but the line ends into spaces, so that lines and offsets stay valid.
func Erase(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// InFolder reports whether any of the folders on the file's path has one of the names.
func InFolder(filePath string, names ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(filePath), "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}

// SharedFolders counts the leading folders that the paths of two files share.
func SharedFolders(a, b string) (shared int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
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
		if kept = append(kept, line...); blank {
			Erase(kept[len(kept)-len(line):])
		}
	}
	return kept
}

// CamelCase turns a name such as order_line into OrderLine.
func CamelCase(snakeCase string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(snakeCase, "_") {
		name.WriteString(strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):])
	}
	return name.String()
}

// Dotted parts a qualified name with dots, whichever separator its language has.
func Dotted(name string) string { return strings.ReplaceAll(name, "::", ".") }
