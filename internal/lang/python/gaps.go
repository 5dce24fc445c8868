package python

import (
	"bytes"
	"slices"
	"strings"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// parse reads valid Python that the grammar rejects too. That is respelled, byte for
// byte, in forms that the grammar has, and the tree then shows the text as it is written.
func parse(text []byte) (syntax.Node, error) {
	root, err := pythonGrammar().Parse(text)
	if err != nil || !root.HasError() {
		return root, err
	}
	source, respelled := root.Source(), slices.Clone(text)
	for _, s := range statementsOf(source) {
		respell(source, s, respelled)
	}
	if bytes.Equal(respelled, text) {
		return root, nil
	}
	if root, err = pythonGrammar().Parse(respelled); err != nil {
		return root, err
	}
	return root.WithSource(text).Relined(), nil
}

// respell rewrites one statement of the source in the copy, unless its brackets don't match.
func respell(source string, s statement, respelled []byte) {
	start := s.start + len(s.indent)
	end, words := start+len(s.code), strings.Fields(strings.Replace(s.code[:min(len(s.code), 200)], "[", " [ ", 1))
	if len(words) > 0 && words[0] == "async" {
		words = words[1:]
	}
	isGeneric := len(words) > 2 && isIdentifier(words[1]) && words[2] == "["
	inTypeParameters := isGeneric && slices.Contains([]string{"def", "class", "type"}, words[0])
	depth, lastEnd, inAnnotation := 0, start, false
	for at := start; at < end; at = skipToken(source, at) {
		c := source[at]
		if strings.IndexByte(" \t\n#", c) >= 0 {
			continue
		}
		// Within brackets, the grammar takes a line that stands left of its block for the block's end.
		if gap := source[lastEnd:at]; depth > 0 && strings.Contains(gap, "\n") && isOutdented(gap, s.indent) {
			copy(respelled[lastEnd:at], strings.Repeat(" ", len(gap)))
		}
		switch next := source[min(at+1, end-1)]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ']' && next == '[' && inAnnotation: // Alias[T][int]
			respelled[at], respelled[at+1], depth = ',', ' ', depth-1
		case c == ')' || c == ']' || c == '}':
			depth--
			inTypeParameters = inTypeParameters && depth > 0
		case c == '=' && inTypeParameters && depth == 1: // [T = int], whose default becomes an item of the list
			respelled[at] = ','
		case c == '*' && at > start && source[at-1] != '*' && strings.IndexByte(`([{"'`, next) >= 0: // x = *(1, 2), 3
			respelled[at] = '+'
		case c == ':' || c == '=' || c == '>':
			inAnnotation = c == ':' && !s.opensBlock() || c != '=' && len(words) > 0 && words[0] == "def"
		}
		lastEnd = skipToken(source, at)
	}
	if depth != 0 {
		copy(respelled[start:end], s.code)
	}
}

// isOutdented reports whether a line that starts in the gap between two tokens is indented less.
func isOutdented(gap, indent string) bool {
	_, below, _ := strings.Cut(gap, "\n")
	for line := range strings.SplitSeq(below, "\n") {
		if lang.Width(lang.Indentation(line)) < lang.Width(indent) {
			return true
		}
	}
	return false
}
