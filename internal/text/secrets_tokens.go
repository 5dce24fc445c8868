package text

import (
	"slices"
	"strings"
)

// The nesting of a text. Comments and literals are read as prose, down to the deepest level, so
// that JSON in a string in a comment is still seen and no byte is read more than a few times.
const (
	inCode = iota
	inProse
	deepest = 3
)

type tokenKind uint8

const (
	mark tokenKind = iota
	word
	literal
)

// token is a name, a number, a string's content or an operator, of no language in particular.
type token struct {
	span
	kind       tokenKind
	startsLine bool
	text       string
}

// is reports whether the token is one of some keywords or operators.
func (t token) is(texts ...string) bool { return t.kind != literal && slices.Contains(texts, t.text) }

// lookAhead is more than the tokens after a value that can bear on its label.
const lookAhead = 48

// tokenize splits a part of the source, and searches the comments that it leaves out.
func (f *finder) tokenize(part span, nesting int) []token {
	source := f.source[:part.end]
	tokens := f.buffers[nesting][:0]
	startsLine := true
	for at := part.start; at < part.end && (len(tokens) < lookAhead || tokens[len(tokens)-lookAhead].start < f.limit); {
		if c := source[at]; c <= ' ' {
			startsLine = startsLine || c == '\n'
			at++
			continue
		}
		rest := source[at:]
		t, end := token{span: span{at, at + 1}, startsLine: startsLine}, 0
		switch c := rest[0]; {
		case nesting == inCode && (c == '/' || c == '#') && commentLength(source, at) > 0:
			end = at + commentLength(source, at)
			f.findLabelled(span{at + 1, end}, inProse)
			at = end
			continue
		case isNameByte(c):
			t.kind, t.end = word, skip(source, at, isNameByte)
			if next := source[t.end:]; next != "" && isQuote(next[0]) && isAmong(source[at:t.end], " b r f u rb br fr rf ") {
				at = t.end
				continue
			} else if strings.HasPrefix(next, "'") {
				t.end++ // An apostrophe opens no literal.
			}
		case c == '`' && nesting > inCode:
			// In prose, it marks a name.
		case c == '\'' && isLifetime(source, at, tokens):
			t.end = skip(source, at+1, isNameByte)
		case isQuote(c) || strings.HasPrefix(rest, `\"`):
			if content, after, ok := readLiteral(source, at); ok {
				t.kind, t.span, end = literal, content, after
			}
		case c == '\\' && len(rest) > 1 && rest[1] > ' ':
			t.end++ // An escaped quote opens no literal.
		case strings.IndexByte("=!<>:-|&?", c) >= 0:
			for _, operator := range [...]string{"===", "!==", "==", "!=", "<=", ">=", ":=", "=>", "->", "||", "&&", "??", "?.", "?:", "::"} {
				if strings.HasPrefix(rest, operator) {
					t.end = at + len(operator)
					break
				}
			}
		}
		t.text = source[t.start:t.end]
		tokens, at, startsLine = append(tokens, t), max(end, t.end), false
	}
	f.buffers[nesting] = tokens
	return tokens
}

// isLifetime reports whether the quote at an offset starts one of Rust's lifetimes, as in &'a str, Ref<'a, 'b> and T + 'static.
func isLifetime(source string, at int, before []token) bool {
	end := skip(source, at+1, isNameByte)
	if end == at+1 || end == len(source) || at == 0 {
		return false
	}
	isListed := len(before) > 1 && before[len(before)-1].is(",") && before[len(before)-2].kind == mark && before[len(before)-2].text[0] == '\''
	return source[at-1] == '&' && source[end] == ' ' || (source[at-1] == '<' || isListed) && strings.IndexByte(">,:", source[end]) >= 0 ||
		source[at:end] == "'static" && source[end] != '\'' && strings.HasSuffix(source[:at], "+ ")
}

// commentLength returns the length of the comment at an offset, or 0.
func commentLength(source string, at int) int {
	rest, closer := source[at:], "\n"
	if strings.HasPrefix(rest, "/*") {
		closer = "*/"
	} else if !strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "# ") {
		return 0
	}
	comment, _, _ := strings.Cut(rest[1:], closer)
	return min(1+len(comment)+len(closer)*(len(closer)-1), len(rest))
}

// readLiteral returns the content and the end of the literal that opens at an offset. A quote that
// nothing closes on its line opens none, but text that was cut short may end inside a literal.
func readLiteral(source string, at int) (content span, end int, ok bool) {
	quote := source[at : at+1]
	if quote == `\` {
		quote = `\"` // A literal within a literal.
	} else if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[at:], triple) {
		quote = triple
	}
	start := at + len(quote)
	for i := start; i < len(source); i++ {
		switch {
		case source[i] == quote[0] && strings.HasPrefix(source[i:], quote):
			return span{start, i}, i + len(quote), true
		case source[i] == '\\':
			i++
		case source[i] == '\n' && len(quote) < 3 && quote != "`":
			return span{}, 0, false
		}
	}
	return span{start, len(source)}, len(source), true
}

// skip returns the offset of the first byte from an offset on that isn't wanted.
func skip(s string, at int, wanted func(byte) bool) int {
	for at < len(s) && wanted(s[at]) {
		at++
	}
	return at
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isNameByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
