package python

import (
	"slices"
	"strings"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// maxDroppedLines bounds how often a broken file is parsed again.
const maxDroppedLines = 6

// parseTolerantly returns a tree in which broken code costs only its own
// function's body or its own line, and the lines that were broken. Left to
// itself the parser lets one open bracket swallow the rest of a class.
func parseTolerantly(text []byte) (root syntax.Node, errorLines []int32, err error) {
	root, err = parse(text)
	if err != nil || !root.HasError() {
		return root, nil, err
	}
	errorLines = root.ErrorLines()
	text = withoutBrokenFunctions(string(lang.WithoutConflicts(text)))
	for range maxDroppedLines {
		if root, err = parse(text); err != nil || !root.HasError() {
			break
		}
		start := lang.LineOffset(root.Source(), root.ErrorLines()[0])
		line := root.Source()[start:lang.LineEnd(root.Source(), start)]
		if strings.HasSuffix(strings.TrimSpace(line), ":") && !isFunctionHeader(line) {
			// Without its header, a class's members would join whatever precedes it.
			break
		}
		text = lang.Blank(text, start, start+len(line), "")
	}
	return root, errorLines, err
}

func isFunctionHeader(line string) bool {
	return strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(line, " \t"), "async "), "def ")
}

// withoutBrokenFunctions parses each function alone and empties those that fail.
func withoutBrokenFunctions(source string) []byte {
	repaired := make([]byte, 0, len(source))
	starts := codeLineStarts(source)
	copied := 0
	for i := 0; i < len(starts); i++ {
		start := starts[i]
		if !isFunctionHeader(source[start:]) {
			continue
		}
		end, indent := len(source), lang.Indentation(source[start:])
		for ; i+1 < len(starts); i++ {
			next := source[starts[i+1]:]
			if own := lang.Indentation(next); lang.Width(own) <= lang.Width(indent) && !strings.ContainsAny(next[len(own):][:1], ")]}") {
				end = starts[i+1]
				break
			}
		}
		// The comments below that stand further out belong to what follows.
		codeEnd := lang.LineEnd(source, lastCode(source, starts[i], end))
		function := source[start:min(end, deeperLinesEnd(source, codeEnd, indent))]
		repaired = append(append(repaired, source[copied:start]...), repairedFunction(function)...)
		copied = start + len(function)
	}
	return append(repaired, source[copied:]...)
}

// lastCode returns the offset of the last byte between start and end that is no comment or space.
func lastCode(source string, start, end int) (last int) {
	for at := start; at < end; at = skipToken(source, at) {
		if !strings.ContainsRune("# \t\n", rune(source[at])) {
			last = skipToken(source, at) - 1
		}
	}
	return max(start, min(last, end-1))
}

func repairedFunction(function string) []byte {
	attempts := [][]byte{[]byte(function)}
	if colon := headerEnd(function, 0); colon >= 0 {
		// The docstring is the requirement of a function that is being written.
		if body := strings.TrimLeft(function[colon:], " \t\nrRuU"); strings.HasPrefix(body, `"`) || strings.HasPrefix(body, "'") {
			docEnd := skipToken(function, len(function)-len(body))
			docLine := function[strings.LastIndexByte(function[:len(function)-len(body)], '\n')+1:]
			attempts = append(attempts, lang.Blank([]byte(function), docEnd, len(function), lang.Indentation(docLine)+"pass"))
		}
		attempts = append(attempts, withEmptyBody(function, colon))
	}
	prefix := []byte("if 1:\n")
	if lang.Indentation(function) == "" {
		prefix = nil
	}
	for _, attempt := range attempts {
		if root, err := parse(slices.Concat(prefix, attempt, []byte("\n"))); err == nil && !root.HasError() {
			return attempt
		}
	}
	return lang.Blank([]byte(function), 0, len(function), lang.Indentation(function)+"pass")
}

// codeLineStarts returns the offsets of the lines that begin with code, which
// leaves out blank lines, comments and the inside of strings.
func codeLineStarts(source string) []int {
	var starts []int
	for at := 0; at < len(source); at = skipToken(source, at) {
		if at > 0 && source[at-1] != '\n' {
			continue
		}
		if rest := strings.TrimLeft(source[at:], " \t"); rest != "" && rest[0] != '\n' && rest[0] != '#' {
			starts = append(starts, at)
		}
	}
	return starts
}

// withEmptyBody puts "pass" on the body's last line, so that the function and
// its class end where they did.
func withEmptyBody(function string, colon int) []byte {
	filler := " pass"
	if strings.Contains(function[colon:], "\n") {
		filler = lang.Indentation(function) + "    pass"
	}
	return lang.Blank([]byte(function), colon, len(function), filler)
}
