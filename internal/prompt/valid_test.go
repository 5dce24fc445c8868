package prompt_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"featlens/internal/answer"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var section = regexp.MustCompile("(?s)\n## `([^`\n]+)`[^\n]*\n\n(?:(?:Needs [^\n]*\n)+\n)?(```+)\\w+\n")

// syntaxErrors parses each block of a prompt as a file of its own, unless its real file doesn't parse.
func syntaxErrors(found *answer.Answer) (blocks int, faults []string) {
	for _, at := range section.FindAllStringSubmatchIndex(found.Context, -1) {
		path, fence := found.Context[at[2]:at[3]], found.Context[at[4]:at[5]]
		block, _, _ := strings.Cut(found.Context[at[1]:], "\n"+fence+"\n")
		if len(found.View.File(path).Errors) > 0 {
			continue
		}
		blocks++
		language := found.View.Language(path)
		// Of a component, only the script is shown.
		if extension := filepath.Ext(path); extension == ".vue" || extension == ".svelte" {
			path += ".ts"
		}
		file, err := language.Extract(path, []byte(block+"\n"))
		if err != nil {
			faults = append(faults, fmt.Sprintf("%s: %v", path, err))
			continue
		}
		lines, wrong := strings.Split(block, "\n"), file.Errors
		for _, fault := range language.Outline(path, block+"\n").Faults {
			wrong = append(wrong, fault.Line)
		}
		if len(wrong) > 0 {
			line := min(int(wrong[0]), len(lines))
			around := strings.Join(lines[max(line-4, 0):min(line+3, len(lines))], "\n")
			faults = append(faults, fmt.Sprintf("%s at %q:\n%s", path, lines[line-1], around))
		}
	}
	return blocks, faults
}
