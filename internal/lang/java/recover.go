package java

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// parse returns the tree of the text and the lines that don't parse. A broken
// text is mended first, without moving any of its strings.
func parse(text []byte) (root syntax.Node, errorLines []int32, err error) {
	root, respelled, err := parseValid(text)
	if err != nil || !root.HasError() {
		return root, nil, err
	}
	errorLines = root.ErrorLines()
	// Broken bodies are kept for their references, unless that costs a definition.
	most, code := countMembers(root)-1, codeOnly(respelled)
	for _, keepsBodies := range []bool{true, false} {
		attempt := mender{text: slices.Clone(respelled), code: code, keepsBodies: keepsBodies}
		attempt.mendMembers()
		mended, err := parser().Parse(attempt.text)
		if members := countMembers(mended); err == nil && members > most {
			root, most = mended, members
		}
	}
	return root, errorLines, nil
}

// countMembers counts the definitions that stand in a class.
func countMembers(n syntax.Node) (members int) {
	for child := range n.Children() {
		switch {
		case isTypeDeclaration(child):
			members += 1 + countMembers(child.Field("body"))
		case child.Kind() == "enum_body_declarations":
			members += countMembers(child)
		case n.Kind() != "program" && (isCallableDeclaration(child) || child.Kind() == "field_declaration" && !child.HasError()):
			members++
		}
	}
	return members
}

// codeOnly returns the text with spaces for its comments and for the insides of
// its literals. A string that is left open ends with its line.
func codeOnly(original []byte) string {
	text, code := string(original), slices.Clone(original)
	erase := func(start, end int) int {
		lang.Erase(code[start:end])
		return end
	}
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "//"):
			i = erase(i, lang.LineEnd(text, i)) - 1
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return string(code)
			}
			i = erase(i, i+length+4) - 1
		case strings.HasPrefix(rest, `"""`):
			i = erase(i+3, literalEnd(text, i+3, `"""`)) + 2
		case rest[0] == '"' || rest[0] == '\'':
			i = erase(i+1, literalEnd(text, i+1, rest[:1]))
		}
	}
	return string(code)
}

func literalEnd(text string, i int, quote string) int {
	for ; i < len(text) && !strings.HasPrefix(text[i:], quote) && (text[i] != '\n' || len(quote) > 1); i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// mender erases what would keep the parser from a file's intact definitions.
type mender struct {
	text []byte
	// code is codeOnly of the original text.
	code string
	// keepsBodies spares the broken bodies whose errors stay within them.
	keepsBodies bool
}

// mendMembers walks the members of the classes. It erases a header that breaks
// off and a body that would swallow what follows, and closes open classes.
// Braces can't be trusted in such a file, so indentation has a say.
func (m *mender) mendMembers() {
	openClasses, parens := 0, 0
	header, headerIndent := -1, 0
	indent, startsLine := 0, true
	for i := 0; i < len(m.code); i++ {
		c := m.code[i]
		switch {
		case c == '\n':
			indent, startsLine = 0, true
			continue
		case c == ' ' || c == '\t':
			if startsLine {
				indent++
			}
			continue
		case startsLine && header >= 0 && indent <= headerIndent && m.breaksOff(header, i, parens):
			lang.Erase(m.text[header : header+len(strings.TrimRight(m.code[header:i], " \t\n"))])
			header = -1
		}
		startsLine = false
		if header < 0 {
			header, headerIndent, parens = i, indent, 0
		}
		switch c {
		case '(':
			parens++
		case ')':
			parens--
		case '}':
			openClasses, header = openClasses-1, -1
		case ';':
			header = -1
		case '{':
			switch {
			case parens > 0 || strings.HasSuffix(strings.TrimRight(m.code[header:i], " \t\n"), "="):
				i = lang.Closing(m.code, i, '}')
			case declaresType(m.code[header:i]):
				openClasses, header = openClasses+1, -1
			default:
				i, header = m.mendBody(i, headerIndent), -1
			}
		}
	}
	m.text = append(m.text, bytes.Repeat([]byte("}"), max(openClasses, 0))...)
}

// breaksOff reports whether the declaration that starts at header is unfinished,
// given that the line at next is indented no deeper.
func (m *mender) breaksOff(header, next, parens int) bool {
	if c := m.code[next]; c == ')' || c == '{' {
		return false
	}
	if parens > 0 {
		return true
	}
	written := strings.TrimRight(m.code[header:next], " \t\n")
	if last := written[len(written)-1]; last == '=' || last == '.' {
		return true
	}
	// Only annotations come before a declaration's access modifier.
	word := m.code[next:min(len(m.code), next+len("protected "))]
	startsAnew := slices.ContainsFunc([]string{"public ", "private ", "protected ", "@"}, func(start string) bool {
		return strings.HasPrefix(word, start)
	})
	return startsAnew && written[0] != '@' && written[len(written)-1] != ',' && strings.ContainsAny(written, " (")
}

func declaresType(header string) bool {
	words := strings.FieldsFunc(header, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '@' })
	for i, word := range words[:max(len(words)-1, 0)] {
		switch word {
		case "class", "interface", "enum":
			return true
		case "record":
			return isNamePart(rune(words[i+1][0])) && !strings.Contains(strings.Join(words[:i], ""), "(")
		}
	}
	return false
}

// mendBody returns the offset of the last byte of the body that starts at open.
func (m *mender) mendBody(open, headerIndent int) int {
	end := lang.Closing(m.code[:lang.LineEnd(m.code, open)], open, '}')
	if end < len(m.code) && m.code[end] == '}' {
		return m.isolate(open, end)
	}
	// The body ends before the first line that is indented no deeper than its header.
	lastLineEnd, isClosed := end, false
	for end < len(m.code) {
		start := end + 1
		end = lang.LineEnd(m.code, start)
		content := strings.TrimLeft(m.code[start:end], " \t")
		indent := end - start - len(content)
		if len(content) > 0 && indent <= headerIndent {
			end, isClosed = start+indent, content[0] == '}' && indent == headerIndent
			break
		}
		if len(content) > 0 {
			lastLineEnd = end
		}
	}
	if isClosed {
		return m.isolate(open, end)
	}
	if brace := lang.Closing(m.code[:lastLineEnd], open, '}'); brace < lastLineEnd {
		return m.isolate(open, brace)
	}
	lang.Erase(m.text[open+1 : lastLineEnd])
	if m.text[lastLineEnd-1] = '}'; lastLineEnd-1 == open {
		m.text[open] = ';'
	}
	return lastLineEnd - 1
}

// isolate empties a broken body, and returns its end.
func (m *mender) isolate(open, end int) int {
	const before, after = "class C { C() ", " void next() {} }"
	root, err := parser().Parse(slices.Concat([]byte(before), m.text[open:end+1], []byte(after)))
	members := root.First().Field("body")
	if err != nil || members.Count() != 2 || members.First().End() != len(before)+end+1-open || members.Last().HasError() ||
		!m.keepsBodies && root.HasError() {
		lang.Erase(m.text[open+1 : end])
	}
	return end
}

func isNamePart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
