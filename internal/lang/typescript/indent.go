package typescript

import (
	"cmp"
	"slices"
	"strings"
)

// edit replaces a range of a text.
type edit struct {
	start, end int
	text       string
}

// applyEdits applies edits that don't overlap. Those at one place keep their order.
func applyEdits(text string, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var result []byte
	at := 0
	for _, e := range edits {
		result = append(append(result, text[at:e.start]...), e.text...)
		at = e.end
	}
	return append(result, text[at:]...)
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text string, offset int) int {
	if found := strings.IndexByte(text[offset:], '\n'); found >= 0 {
		return offset + found
	}
	return len(text)
}

func leadingSpace(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func indentAt(text string, offset int) string { return leadingSpace(text[lineStart(text, offset):]) }

// indentUnit returns one level of the text's indentation, or "" if it shows none.
func indentUnit(text string) string {
	previous := ""
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if opened := strings.TrimSpace(previous); strings.HasSuffix(opened, "{") && !strings.HasPrefix(opened, "*") {
			if unit, ok := strings.CutPrefix(leadingSpace(line), leadingSpace(previous)); ok && unit != "" {
				return unit
			}
		}
		previous = line
	}
	return ""
}

// moved returns a range of the parsed text at another indentation and in
// another unit of it. The lines within a string are data, so they stay.
func (x *extractor) moved(start, end int, indent, unit string) string {
	isData := map[int]bool{}
	for n := range x.root.Descendants() {
		if kind := n.Kind(); (kind == "template_string" || kind == "string") && n.Start() >= start && n.End() <= end {
			for at := lineEnd(x.text, n.Start()) + 1; at < n.End(); at = lineEnd(x.text, at) + 1 {
				isData[at] = true
			}
		}
	}
	start = min(skipSpace(x.text, start), end)
	margin, ownUnit := indentAt(x.text, start), indentUnit(x.text)
	var result strings.Builder
	at := start
	for line := range strings.Lines(strings.TrimRight(x.text[start:end], " \t\n")) {
		switch {
		case isData[at]:
			result.WriteString(line)
		case strings.TrimSpace(line) == "":
			result.WriteString("\n")
		default:
			rest, ok := strings.CutPrefix(line, margin)
			if !ok {
				rest = strings.TrimLeft(line, " \t")
			}
			result.WriteString(indent)
			for ownUnit != "" && strings.HasPrefix(rest, ownUnit) {
				result.WriteString(unit)
				rest = rest[len(ownUnit):]
			}
			result.WriteString(rest)
		}
		at += len(line)
	}
	return result.String()
}
