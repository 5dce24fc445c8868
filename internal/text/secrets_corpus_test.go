//go:build integration

package text

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
)

var projects = flag.String("projects", "", "a pattern of the folders to measure, instead of the held-out corpora")

// literals finds string literals without the rules' own reader, so that the count doesn't move with the rules.
var literals = regexp.MustCompile(`(?s)/\*.*?\*/|(?://|# )[^\n]*|(""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60[^\x60]*\x60)`)

// TestHidesInRealProjects counts what is hidden in whole files. With -v it lists each line, to be judged.
func TestHidesInRealProjects(t *testing.T) {
	const mostPerThousand = 1.0
	pattern := *projects
	if pattern == "" {
		pattern = langtest.Work("heldout", "*", "*")
	}
	folders, _ := filepath.Glob(pattern)
	if len(folders) == 0 {
		t.Fatalf("nothing is at %s: run python3 tools/corpus/fetch.py heldout", pattern)
	}
	allHides, allLiterals := 0, 0
	for _, folder := range folders {
		hides, count := hidesIn(t, folder)
		t.Logf("%s: %d hides in %d literals", folder, hides, count)
		allHides, allLiterals = allHides+hides, allLiterals+count
	}
	// These are libraries, whose only secrets are a few made up for tests.
	if rate := 1000 * float64(allHides) / float64(allLiterals); *projects == "" && !(rate <= mostPerThousand) {
		t.Errorf("%.2f hides per thousand literals, want at most %v", rate, mostPerThousand)
	}
}

func hidesIn(t *testing.T, folder string) (hides, count int) {
	extensions := strings.Fields(".py .go .java .js .jsx .mjs .cjs .ts .tsx .rs")
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains(extensions, filepath.Ext(path)) || strings.Contains(path, "node_modules") {
			return err
		}
		content, err := os.ReadFile(path)
		source := string(content)
		lines := strings.Split(source, "\n")
		if isMinified := len(source) > 200*len(lines); isMinified {
			return err
		}
		for _, match := range literals.FindAllStringSubmatchIndex(source, -1) {
			if match[2] >= 0 {
				count++
			}
		}
		for i, line := range strings.Split(HideSecrets(source), "\n") {
			if added := strings.Count(line, "<hidden>") - strings.Count(lines[i], "<hidden>"); added > 0 {
				hides += added
				t.Logf("%s:%d\t%s\t%s", path, i+1, Clip(strings.TrimSpace(lines[i]), 200), Clip(strings.TrimSpace(line), 200))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return hides, count
}
