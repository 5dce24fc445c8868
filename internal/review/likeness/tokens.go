package likeness

import (
	"slices"
	"strings"

	"featlens/internal/lang"
)

// A review compares each new function with dozens of others, and parsing them would take longer than all the rest of it.
// Likeness needs no tree, and does without a token that is misread, so one scanner serves every language.

type tokenKind uint8

const (
	identifier tokenKind = iota
	number
	// A literal is a string, a part of one between its interpolations, or a regular expression. Its text has no quotes.
	literal
	operator
	comment
)

type token struct {
	kind tokenKind
	text string
	// line counts from 0.
	line int
}

type scanner struct {
	marks  lang.Marks
	tokens []token
	line   int
	// inParameters is set between the bars of a closure.
	inParameters bool
}

// scan returns the tokens of a piece of code that starts outside any string or comment.
func scan(marks lang.Marks, source string) []token {
	s := &scanner{marks: marks, tokens: make([]token, 0, len(source)/4)}
	s.code(source)
	return s.tokens
}

func (s *scanner) add(kind tokenKind, text string) {
	s.tokens = append(s.tokens, token{kind, text, s.line})
	s.line += strings.Count(text, "\n")
}

func (s *scanner) code(rest string) {
	for rest != "" {
		rest = rest[s.next(rest):]
	}
}

// next reads what the text starts with, and returns its length.
func (s *scanner) next(rest string) int {
	switch c := rest[0]; {
	case c == '\n':
		s.line++
		return 1
	case c <= ' ':
		return 1
	case strings.HasPrefix(rest, s.marks.Comment):
		return s.take(comment, rest[:lang.LineEnd(rest, 0)])
	case s.marks.Open != "" && strings.HasPrefix(rest, s.marks.Open):
		before, _, _ := strings.Cut(rest[len(s.marks.Open):], s.marks.Close)
		return s.take(comment, rest[:min(len(rest), len(s.marks.Open)+len(before)+len(s.marks.Close))])
	case '0' <= c && c <= '9':
		end := lang.SkipWord(rest, 0)
		if end+1 < len(rest) && rest[end] == '.' && '0' <= rest[end+1] && rest[end+1] <= '9' {
			end = lang.SkipWord(rest, end+1)
		}
		return s.take(number, rest[:end])
	case lang.IsWordByte(c):
		// A string's prefix, as in f"{total}" and rb"\d", is no name.
		end := lang.SkipWord(rest, 0)
		if end <= 2 && end < len(rest) && isQuote(rest[end]) && strings.Trim(rest[:end], "bfru") == "" {
			return end + s.quoted(rest[end:], strings.Contains(rest[:end], "f"))
		}
		return s.take(identifier, rest[:end])
	case c == '\'' && s.marks.Lifetimes && lang.SkipWord(rest, 1) > 1 && !strings.HasPrefix(rest[lang.SkipWord(rest, 1):], "'"):
		return lang.SkipWord(rest, 1)
	case c == '|' && s.marks.Bars && (s.inParameters || s.expectsValue() && !strings.HasPrefix(rest, "||")):
		// The bars around a closure's parameters are brackets, and no arithmetic.
		if s.inParameters = !s.inParameters; s.inParameters {
			return s.take(operator, "(")
		}
		return s.take(operator, ")")
	case isQuote(c):
		return s.quoted(rest, false)
	case c == '/' && s.expectsValue():
		if end := closingQuote(rest, "/"); end > 1 && rest[1] != '>' {
			s.add(literal, rest[1:end])
			return lang.SkipWord(rest, end+1)
		}
	}
	for _, long := range []string{"===", "!==", "...", "==", "!=", "<=", ">=", "<<", ">>", "**", "//", "&&", "||", "??", "?.", "=>", "->", ":=", "++", "::"} {
		if strings.HasPrefix(rest, long) {
			return s.take(operator, long)
		}
	}
	return s.take(operator, rest[:1])
}

func (s *scanner) take(kind tokenKind, text string) int {
	s.add(kind, text)
	return len(text)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// expectsValue reports whether a slash here would start a regular expression, and not divide or close a tag.
func (s *scanner) expectsValue() bool {
	if len(s.tokens) == 0 || s.marks.Open == "" {
		return false
	}
	last := s.tokens[len(s.tokens)-1]
	if last.kind == identifier {
		return last.text == "return" || last.text == "move" && s.marks.Bars
	}
	return last.kind == operator && !slices.Contains([]string{")", "]", "}", "<"}, last.text)
}

// closingQuote returns where the quote that starts the text is closed, or -1. Only some quotes span lines.
func closingQuote(rest, quote string) int {
	for at, isInClass := len(quote), false; at < len(rest); at++ {
		switch c := rest[at]; {
		case c == '\\':
			at++
		case c == '\n' && len(quote) == 1 && quote != "`":
			return -1
		case quote == "/" && (c == '[' || c == ']'):
			isInClass = c == '['
		case !isInClass && strings.HasPrefix(rest[at:], quote):
			return at
		}
	}
	return -1
}

// quoted reads a string, and the code that it interpolates.
func (s *scanner) quoted(rest string, hasBraces bool) int {
	quote := rest[:1]
	if strings.HasPrefix(rest, quote+quote+quote) {
		quote = rest[:3]
	}
	end := closingQuote(rest, quote)
	if end < 0 {
		return 1 // An apostrophe in markup.
	}
	content, opening := rest[len(quote):end], "${"
	if hasBraces {
		opening = "{"
	}
	for (hasBraces || quote == "`") && strings.Contains(content, opening) {
		start := strings.Index(content, opening)
		closing := lang.Closing(content, start+len(opening)-1, '}')
		s.add(literal, content[:start])
		s.code(content[start+len(opening) : closing])
		content = content[min(closing+1, len(content)):]
	}
	s.add(literal, content)
	return end + len(quote)
}
