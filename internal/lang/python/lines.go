package python

import "strings"

func indentation(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// width counts a tab as Python 2 does at the start of a line.
func width(indent string) int { return len(indent) + 7*strings.Count(indent, "\t") }

// lineOffset returns where the line starts, counting lines from 1.
func lineOffset(source string, line int) int {
	at := 0
	for ; line > 1 && at < len(source); line-- {
		at = lineEnd(source, at) + 1
	}
	return min(at, len(source))
}

// lineEnd returns the offset of the line end at or after the offset.
func lineEnd(source string, at int) int {
	if i := strings.IndexByte(source[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(source)
}

// skipToken returns the offset just past the string or comment that starts at
// the offset, or else past its one byte. An unclosed string ends with its line.
func skipToken(source string, at int) int {
	switch source[at] {
	case '#':
		return lineEnd(source, at)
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
		return lineEnd(source, at)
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
