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
		// A half-typed field, as in f"{x", must not swallow the code below it.
		for _, hasFields := range []bool{isFormatted(source, at), false} {
			if end := stringEnd(source, at, hasFields, 0); end >= 0 {
				return end
			}
		}
		return lang.LineEnd(source, at)
	}
	return at + 1
}

// isFormatted reports whether the quote at the offset opens an f-string or a t-string.
func isFormatted(source string, quote int) bool {
	start := quote
	for start > 0 && quote-start < 3 && lang.IsWordByte(source[start-1]) {
		start--
	}
	prefix := strings.ToLower(source[start:quote])
	return len(prefix) < 3 && (strings.Trim(prefix, "r") == "f" || strings.Trim(prefix, "r") == "t")
}

// maxNesting is CPython's limit for strings within the fields of strings.
const maxNesting = 150

// stringEnd returns the offset just past the string whose quote is at the offset, or -1 if it isn't closed.
func stringEnd(source string, at int, hasFields bool, nesting int) int {
	quote := source[at : at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[at:], triple) {
		quote = triple
	}
	for at += len(quote); at >= 0 && at < len(source) && (len(quote) == 3 || source[at] != '\n'); {
		switch rest := source[at:]; {
		case strings.HasPrefix(rest, quote):
			return at + len(quote)
		case hasFields && strings.HasPrefix(rest, "{{"), rest[0] == '\\' && !strings.HasPrefix(rest, `\{`):
			at += 2
		case hasFields && rest[0] == '{':
			at = fieldEnd(source, at, nesting+1)
		default:
			at++
		}
	}
	return -1
}

// fieldEnd is like stringEnd for a replacement field. Since Python 3.12 that holds any
// expression, with line breaks, comments and the string's own quotes.
func fieldEnd(source string, at, nesting int) int {
	depth, inFormat := 0, false
	for at++; at > 0 && at < len(source) && nesting < maxNesting; {
		switch c := source[at]; {
		case c == '}' && depth == 0:
			return at + 1
		case inFormat && c == '{':
			at = fieldEnd(source, at, nesting+1) - 1
		case inFormat:
		case c == '"' || c == '\'':
			at = stringEnd(source, at, isFormatted(source, at), nesting) - 1
		case c == '#':
			at = lang.LineEnd(source, at)
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == ':' && depth == 0:
			inFormat = true
		}
		if at++; inFormat && at > 0 && at < len(source) && source[at] == '\n' && !strings.HasPrefix(strings.TrimSpace(source[at:]), "}") {
			break
		}
	}
	return -1
}

// bracketEnd returns the offset just past the bracket that closes the one that the source starts with.
func bracketEnd(source string) (at int) {
	for depth := 0; at < len(source) && (depth > 0 || at == 0); at = skipToken(source, at) {
		depth += strings.Count("([{", source[at:at+1]) - strings.Count(")]}", source[at:at+1])
	}
	return at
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
