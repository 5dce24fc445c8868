package python

import (
	"fmt"
	"slices"
	"strings"
)

// statement is a logical line. Editing goes by these and not by the tree,
// because the grammar accepts indentation that Python doesn't, and because both
// a draft and the body that it replaces may be broken.
type statement struct {
	// start is where its first line starts, and end where its last line ends.
	start, end int
	indent     string
	// code runs from the first token to the last, without a final comment.
	code string
	// breaks are the offsets of its further lines, apart from those in strings.
	breaks []int
}

// statementsOf splits source into logical lines, leaving out blank lines and comments.
func statementsOf(source string) []statement {
	var all []statement
	for at := 0; at < len(source); {
		line := source[at:lineEnd(source, at)]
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
	s := statement{start: start, indent: indentation(source[start:])}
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
			s.breaks = append(s.breaks, at+1)
			continue
		}
		last = skipToken(source, at)
	}
	s.end, s.code = len(source), source[first:last]
	return s
}

func leadingWord(code string) string {
	end := 0
	for end < len(code) && isWordByte(code[end]) {
		end++
	}
	return code[:end]
}

func (s statement) keyword() string { return leadingWord(s.code) }

func (s statement) opensBlock() bool { return strings.HasSuffix(s.code, ":") }

func (s statement) isDecorator() bool { return strings.HasPrefix(s.code, "@") }

func (s statement) isImport() bool { return s.keyword() == "import" || s.keyword() == "from" }

func (s statement) isCompound() bool {
	return s.opensBlock() || s.isDecorator() ||
		slices.Contains([]string{"if", "for", "while", "with", "try", "def", "class", "async"}, s.keyword())
}

func (s statement) isString() bool { return s.code != "" && stringsEnd(s.code) == len(s.code) }

// defines returns the name that a def, a class or a plain assignment binds, and
// which of "def", "class" and "=" it is.
func (s statement) defines() (name, how string) {
	code := strings.TrimPrefix(s.code, "async ")
	word := leadingWord(code)
	rest := strings.TrimLeft(code[len(word):], " \t")
	switch {
	case word == "def" || word == "class":
		return leadingWord(rest), word
	case s.isCompound() || word == "else" || word == "finally" || word == "except" || word == "":
	case strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, ":") && strings.Contains(rest, "="):
		return word, "="
	}
	return "", ""
}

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

// syntaxError quotes the line, since a draft's author never saw it numbered.
func syntaxError(what, line string) error {
	line, _, _ = strings.Cut(strings.TrimSpace(line), "\n")
	return fmt.Errorf("the code doesn't parse: %s at: %.200s", what, line)
}

// levelsOf returns how deeply each statement is nested below the first.
func levelsOf(statements []statement) ([]int, error) {
	levels := make([]int, len(statements))
	var open []int
	for i, s := range statements {
		depth := width(s.indent)
		switch {
		case strings.HasPrefix(s.code, "\f") || strings.HasPrefix(s.code, "\\"):
			// Either one changes what the indentation before it means.
			return nil, syntaxError("the indentation is wrong", s.code)
		case i == 0 || statements[i-1].opensBlock() && depth > open[len(open)-1]:
			open = append(open, depth)
		case statements[i-1].opensBlock():
			return nil, syntaxError("an indented block is missing", statements[i-1].code)
		case !slices.Contains(open, depth):
			return nil, syntaxError("the indentation is wrong", s.code)
		}
		levels[i] = slices.Index(open, depth)
		open = open[:levels[i]+1]
	}
	if last := len(statements) - 1; last >= 0 && statements[last].opensBlock() {
		return nil, syntaxError("an indented block is missing", statements[last].code)
	}
	return levels, nil
}

// step is the indentation of a statement that opens a block, and that of the block.
type step struct{ outer, inner string }

func stepsOf(statements []statement) []step {
	var steps []step
	for i := 1; i < len(statements); i++ {
		if statements[i-1].opensBlock() {
			steps = append(steps, step{statements[i-1].indent, statements[i].indent})
		}
	}
	return steps
}

// unitOf returns the most common step of indentation.
func unitOf(statements []statement) string {
	best, counts := "    ", map[string]int{}
	for _, s := range stepsOf(statements) {
		if unit, found := strings.CutPrefix(s.inner, s.outer); found && unit != "" {
			if counts[unit]++; counts[unit] > counts[best] {
				best = unit
			}
		}
	}
	return best
}

// reindent returns the code with its outermost statements at indent and one unit
// more for each block. The lines of multi-line strings stay as they are.
func reindent(code, indent, unit string) (string, error) {
	statements := statementsOf(code)
	levels, err := levelsOf(statements)
	if err != nil {
		return "", err
	}
	ownUnit := unitOf(statements)
	var out strings.Builder
	copied := 0
	writeComments := func(end int, indent string) {
		for line := range strings.Lines(code[copied:end]) {
			if strings.TrimSpace(line) != "" {
				out.WriteString(indent)
			}
			out.WriteString(strings.TrimLeft(line, " \t"))
		}
	}
	for i, s := range statements {
		shifted := indent + strings.Repeat(unit, levels[i])
		writeComments(s.start, shifted)
		out.WriteString(shifted)
		copied = s.start + len(s.indent)
		// A hanging indent is made of units; any other lines up with a bracket.
		hangs := strings.ContainsAny(code[max(lineEnd(code, s.start)-1, 0):][:1], "([{")
		for _, next := range s.breaks {
			out.WriteString(code[copied:next])
			own := indentation(code[next:])
			copied = next + len(own)
			if copied == len(code) || code[copied] == '\n' {
				continue
			}
			extra := own[min(len(s.indent), len(own)):]
			if hangs {
				extra = strings.ReplaceAll(extra, ownUnit, unit)
			}
			out.WriteString(shifted + extra)
		}
		out.WriteString(code[copied:s.end])
		copied = s.end
	}
	writeComments(len(code), indent)
	return out.String(), nil
}

// checkSyntax parses code that starts at any indentation.
func checkSyntax(code string) error {
	statements := statementsOf(code)
	if _, err := levelsOf(statements); err != nil {
		return err
	}
	if len(statements) > 0 && statements[0].indent != "" {
		code = "if 1:\n" + code
	}
	root, err := pythonGrammar().Parse([]byte(code + "\n"))
	if err != nil {
		return fmt.Errorf("the code doesn't parse: %w", err)
	}
	if lines := root.ErrorLines(); len(lines) > 0 {
		// The parser blames the start of all that it gave up on, so the statement
		// that fails alone is the better hint.
		for _, s := range statements {
			if root, err := pythonGrammar().Parse([]byte(s.code + "\n")); !s.isCompound() && (err != nil || root.HasError()) {
				return syntaxError("invalid syntax", s.code)
			}
		}
		return syntaxError("invalid syntax", code[lineOffset(code, int(lines[0])):])
	}
	return nil
}

// withoutBlankEnds drops the blank lines around code, and its last line end.
func withoutBlankEnds(code string) string {
	first := len(code) - len(strings.TrimLeft(code, " \t\n\f"))
	if first == len(code) {
		return ""
	}
	return code[lineStart(code, first):lineEnd(code, len(strings.TrimRight(code, " \t\n\f")))]
}

func lineStart(source string, at int) int { return strings.LastIndexByte(source[:at], '\n') + 1 }

// aboveComments moves a line's start up over the comments directly above it,
// but not over those that open the file, such as a coding line or a licence.
func aboveComments(source string, start int) int {
	for at := start; at > 0; {
		above := lineStart(source, at-1)
		if !strings.HasPrefix(strings.TrimSpace(source[above:at]), "#") {
			return at
		}
		at = above
	}
	return start
}

// wordsIn returns the identifiers in code. Those in strings count, since
// annotations and f-strings refer to names.
func wordsIn(code string) map[string]bool {
	words := map[string]bool{}
	for _, s := range statementsOf(code) {
		if s.isString() {
			continue
		}
		for word := range strings.FieldsFuncSeq(s.code, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }) {
			words[word] = true
		}
	}
	return words
}
