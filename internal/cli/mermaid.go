package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"featlens/internal/answer"
	"featlens/internal/code"
)

// mermaid writes the reasoning graph as a flowchart, with a box for each file.
func mermaid(found *answer.Answer) string {
	var files []*code.File
	ranks := map[*code.Entity]int{}
	for i, pick := range found.Result.Picks {
		if ranks[pick.Entity] = i + 1; !slices.Contains(files, pick.Entity.File) {
			files = append(files, pick.Entity.File)
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "flowchart LR\n  target([%s])\n", mermaidText(found.TargetLabel()))
	if found.NothingFits() {
		fmt.Fprintf(&out, "  verdict>%s]\n", mermaidText(nothingFits))
	}
	for i, note := range found.Notes {
		fmt.Fprintf(&out, "  note%d>%s]\n", i+1, mermaidText(note))
	}
	if found.Usage != nil {
		out.WriteString(mermaidBox("uses", "Uses already", "target -->|uses| uses", found.Uses))
		out.WriteString(mermaidBox("users", "Used by", "users -->|use| target", found.UsedBy))
		out.WriteString(mermaidBox("tests", "Tests", "tests -->|test| target", found.Tests))
	}
	for number, file := range files {
		fmt.Fprintf(&out, "  subgraph f%d [%s]\n", number+1, mermaidText(file.Path))
		for i, pick := range found.Result.Picks {
			if pick.Entity.File == file {
				label := fmt.Sprintf("(%d) %s", i+1, answer.Label(pick.Entity))
				if pick.Weak {
					label += " (unlikely)"
				}
				fmt.Fprintf(&out, "    n%d[%s]\n", i+1, mermaidText(label))
			}
		}
		fmt.Fprintf(&out, "  end\n  target -.->|may reuse| f%d\n", number+1)
	}
	for _, edge := range found.Result.Edges {
		fmt.Fprintf(&out, "  n%d -->|%s| n%d\n", ranks[edge.From], edge.Relation, ranks[edge.To])
	}
	return out.String()
}

// mermaidBox draws one of the lists around an edit's target, with the edge that joins them.
func mermaidBox(id, title, edge string, related []answer.Related) string {
	if len(related) == 0 {
		return ""
	}
	box := fmt.Sprintf("  subgraph %s [%s]\n", id, mermaidText(fmt.Sprintf("%s (%d)", title, len(related))))
	for i, e := range related[:min(len(related), mostListed)] {
		box += fmt.Sprintf("    %s%d[%s]\n", id, i+1, mermaidText(e.Label))
	}
	return box + "  end\n  " + edge + "\n"
}

// mermaidText quotes a label. Mermaid reads both Markdown and HTML in labels, so
// any other character than these goes as an entity code. An underscore is
// Markdown unless it stands inside a word.
func mermaidText(label string) string {
	runes := []rune(oneLine(label))
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		if isWord(i) || strings.ContainsRune(" ./()", r) || (r == '_' || r == '-') && isWord(i-1) && isWord(i+1) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
