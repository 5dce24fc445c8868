package java

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"featlens/internal/lang/syntax"
)

func isNamePart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd returns the offset of the next line end, or the length of the text.
func lineEnd(text []byte, offset int) int {
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

func leadingSpace(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentOf returns the indentation of the line on which the node starts.
func indentOf(n syntax.Node) string {
	source := n.Source()
	return leadingSpace(source[strings.LastIndexByte(source[:n.Start()], '\n')+1:])
}

// indentStep returns the file's step of indentation.
func indentStep(root syntax.Node) string {
	for n := range root.Descendants() {
		if body := n.Field("body"); (isTypeDeclaration(n) || isCallableDeclaration(n)) && body.First().Exists() {
			if step, ok := strings.CutPrefix(indentOf(body.First()), indentOf(n)); ok && step != "" {
				return step
			}
		}
	}
	return "    "
}

// trimBlankLines removes the blank lines around the text and its last line end.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	space := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:space], '\n')+1:]
}

// reindent lays the code out at an indentation, in the file's steps. The lines
// of a text block only ever move together, which keeps its value.
func reindent(text, indent, step string) string {
	lines := strings.Split(text, "\n")
	codeLines := strings.Split(string(codeOnly([]byte(text))), "\n")
	inBlock := textBlocks(codeLines)
	base, ownStep := indentation(codeLines, inBlock)
	if base == indent && (ownStep == "" || ownStep == step) {
		return text
	}
	pinned := map[int]bool{}
	for i, line := range lines {
		if inBlock[i] > 0 && strings.TrimSpace(line) != "" && !strings.HasPrefix(line, base) {
			pinned[inBlock[i]] = true
		}
	}
	for i, line := range lines {
		rest, hasBase := strings.CutPrefix(line, base)
		switch {
		case pinned[inBlock[i]]:
		case strings.TrimSpace(line) == "":
			lines[i] = ""
		case inBlock[i] > 0:
			lines[i] = indent + rest
		case !hasBase:
			lines[i] = indent + strings.TrimLeft(line, " \t")
		default:
			levels := 0
			for ; ownStep != "" && strings.HasPrefix(rest, ownStep); levels++ {
				rest = rest[len(ownStep):]
			}
			lines[i] = indent + strings.Repeat(step, levels) + rest
		}
	}
	return strings.Join(lines, "\n")
}

// textBlocks numbers, from 1, the text block in which each line starts.
func textBlocks(codeLines []string) []int {
	blocks, delimiters := make([]int, len(codeLines)), 0
	for i, line := range codeLines {
		if delimiters%2 == 1 {
			blocks[i] = delimiters
		}
		delimiters += strings.Count(line, `"""`)
	}
	return blocks
}

// indentation returns that of the code's outermost statements, and the step by
// which its first block goes deeper. A first line that has lost its indentation,
// as trimmed text does, is not taken for the base.
func indentation(codeLines []string, inBlock []int) (base, step string) {
	depth, statements, previous := 0, 0, ";"
	for i, line := range codeLines {
		content, space := strings.TrimSpace(line), leadingSpace(line)
		if content == "" {
			continue
		}
		last := previous[len(previous)-1]
		startsOutermost := depth == 0 && (last == ';' || last == '}') || depth == 1 && content[0] == '}'
		switch {
		case inBlock[i] > 0:
		case startsOutermost:
			if statements++; statements == 1 || statements == 2 && codeLines[0] == strings.TrimLeft(codeLines[0], " \t") {
				base = space
			}
		case last == '{' && depth == 1 && step == "":
			step = space
		}
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		previous = content
	}
	if step, deeper := strings.CutPrefix(step, base); deeper {
		return base, step
	}
	return base, ""
}

// edit replaces a range of a text.
type edit struct {
	start, end int
	text       string
}

// applyEdits makes edits that don't overlap. Those at one place keep their order.
func applyEdits(text []byte, edits ...edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var edited []byte
	from := 0
	for _, e := range edits {
		edited = append(append(edited, text[from:max(from, e.start)]...), e.text...)
		from = max(from, e.end)
	}
	return append(edited, text[from:]...)
}
