package python

import (
	"strings"

	"featlens/internal/lang"
)

// statement is a logical line. The outline goes by these and not by the tree,
// because the grammar accepts line breaks and indentation that Python doesn't.
type statement struct {
	// start is where its first line starts, and end where its last line ends.
	start, end int
	indent     string
	// code runs from the first token to the last, without a final comment.
	code string
}

// statementsOf splits source into logical lines, leaving out blank lines and comments.
func statementsOf(source string) []statement {
	var all []statement
	for at := 0; at < len(source); {
		line := source[at:lang.LineEnd(source, at)]
		if content := strings.TrimSpace(line); content == "" || content[0] == '#' {
			at += len(line) + 1
			continue
		}
		s := statementAt(source, at)
		all, at = append(all, s), s.end+1
	}
	return all
}

func statementAt(source string, start int) statement {
	s := statement{start: start, indent: lang.Indentation(source[start:])}
	first := start + len(s.indent)
	at, last, depth := first, first, 0
	for ; at < len(source); at = skipToken(source, at) {
		switch source[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '#', ' ', '\t':
			continue
		case '\n':
			if depth <= 0 && (last != at || !strings.HasSuffix(source[:at], "\\")) {
				s.end, s.code = at, source[first:last]
				return s
			}
			continue
		}
		last = skipToken(source, at)
	}
	s.end, s.code = len(source), source[first:last]
	return s
}

func leadingWord(code string) string { return code[:lang.SkipWord(code, 0)] }

func (s statement) keyword() string { return leadingWord(s.code) }

func (s statement) opensBlock() bool { return strings.HasSuffix(s.code, ":") }

func (s statement) isImport() bool { return s.keyword() == "import" || s.keyword() == "from" }

func (s statement) isString() bool { return s.code != "" && stringsEnd(s.code) == len(s.code) }

// stringsEnd returns where the plain string literals that start the code end.
func stringsEnd(code string) (end int) {
	for {
		rest := strings.TrimLeft(code[end:], " \t")
		if len(rest) > 1 && strings.ContainsRune("rRuU", rune(rest[0])) {
			rest = rest[1:]
		}
		if rest == "" || rest[0] != '"' && rest[0] != '\'' {
			return end
		}
		end = skipToken(code, len(code)-len(rest))
	}
}
