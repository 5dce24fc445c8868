package python

import (
	"strings"

	"featlens/internal/lang"
)

// skipToken returns the offset just past the string or comment that starts at
// the offset, or else past its one byte. An unclosed string ends with its line.
func skipToken(source string, at int) int {
	switch source[at] {
	case '#':
		return lang.LineEnd(source, at)
	case '"', '\'':
		quote := source[at : at+1]
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[at:], triple) {
			quote = triple
		}
		for i := at + len(quote); i < len(source) && (len(quote) == 3 || source[i] != '\n'); i++ {
			if source[i] == '\\' {
				i++
			} else if strings.HasPrefix(source[i:], quote) {
				return i + len(quote)
			}
		}
		return lang.LineEnd(source, at)
	}
	return at + 1
}

// headerEnd returns the offset just past the colon that ends the definition's
// header that starts at the offset, or -1 if there is none.
func headerEnd(source string, start int) int {
	depth := 0
	for at := start; at < len(source); at = skipToken(source, at) {
		switch source[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ':':
			if depth == 0 {
				return at + 1
			}
		case '\n':
			if depth == 0 && !strings.HasSuffix(source[:at], "\\") {
				return -1
			}
		}
	}
	return -1
}

// deeperLinesEnd extends a line's end over the following lines that are
// indented more than indent.
func deeperLinesEnd(source string, end int, indent string) int {
	for at := end + 1; at < len(source); at = lang.LineEnd(source, at) + 1 {
		line := source[at:lang.LineEnd(source, at)]
		if strings.TrimSpace(line) == "" {
			continue
		}
		if lang.Width(lang.Indentation(line)) <= lang.Width(indent) {
			break
		}
		end = lang.LineEnd(source, at)
	}
	return end
}
