package python

import (
	"regexp"
	"strings"
	"sync"
)

// MoveImports implements lang.ImportMover.
func (editor) MoveImports(text []byte, names map[string]bool, body string) (rest []byte, importing string) {
	kept, moved := withoutImports(string(text), names)
	indent := ""
	for line := range strings.Lines(body) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			indent = indentation(line)
			break
		}
	}
	for _, statement := range moved {
		importing += indent + statement + "\n"
	}
	return []byte(kept), importing + body
}

// marginImport matches an unconditional import statement: its keywords, and then
// its names, which may go on in brackets or after a backslash.
var marginImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^((?:from +[\w.]+ +)?import)\b *(?:\\\n *)?(\((?:[^#)]|#.*\n)*\)|(?:[\w., \t]|\\\n)+)[ \t]*(?:#.*)?$`)
})

var importPunctuation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#.*|[()\\]`) })

// withoutImports takes the names out of the module's imports, and returns a
// statement that binds each. Every line keeps its number.
func withoutImports(content string, names map[string]bool) (rest string, moved []string) {
	rest = marginImport().ReplaceAllStringFunc(content, func(statement string) string {
		parts := marginImport().FindStringSubmatch(statement)
		var kept []string
		before := len(moved)
		for item := range strings.SplitSeq(importPunctuation().ReplaceAllString(parts[2], ""), ",") {
			words := strings.Fields(item)
			if len(words) == 0 {
				continue
			}
			if local, _, _ := strings.Cut(words[len(words)-1], "."); names[local] {
				moved = append(moved, parts[1]+" "+strings.Join(words, " "))
			} else {
				kept = append(kept, strings.Join(words, " "))
			}
		}
		lineEnds := strings.Repeat("\n", strings.Count(statement, "\n"))
		switch {
		case len(moved) == before:
			return statement
		case len(kept) == 0:
			return lineEnds
		}
		return parts[1] + " " + strings.Join(kept, ", ") + lineEnds
	})
	return rest, moved
}
