//go:build integration

package all

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
	"featlens/internal/source"
)

// share counts the items of one measure, and those that featlens misses by their kind.
type share struct {
	all, missed int
	kinds       map[string]int
}

func (c *share) add(isMissed bool, kind string) {
	if c.all++; isMissed {
		c.missed++
		c.kinds[kind]++
	}
}

func (c *share) String() string {
	kinds := slices.SortedFunc(maps.Keys(c.kinds), func(a, b string) int { return cmp.Or(c.kinds[b]-c.kinds[a], cmp.Compare(a, b)) })
	said := fmt.Sprintf("%.1f%% of %d", 100*float64(c.missed)/float64(max(c.all, 1)), c.all)
	for _, kind := range kinds[:min(len(kinds), 16)] {
		said += fmt.Sprintf("\n%8d %s", c.kinds[kind], kind)
	}
	return said
}

// TestWhatGoesUnseen measures the folders that follow -args, or else this project.
func TestWhatGoesUnseen(t *testing.T) {
	folders := flag.Args()
	if len(folders) == 0 {
		folders = []string{"../../.."}
	}
	for _, language := range Languages() {
		t.Run(language.Name, func(t *testing.T) {
			lines, references := &share{kinds: map[string]int{}}, &share{kinds: map[string]int{}}
			for _, folder := range folders {
				isOwn := func(file source.File) bool { return language.Role(path.Base(file.Path)) == lang.Source }
				listing, err := Languages().List(t.Context(), folder)
				if _, missing := os.Stat(folder); cmp.Or(missing, err) != nil {
					t.Fatal(cmp.Or(missing, err))
				}
				if slices.ContainsFunc(listing.Files, isOwn) {
					repo := langtest.ReadRepo(t, language, filepath.Clean(folder))
					countLines(repo, lines)
					countReferences(repo, references)
				}
			}
			t.Logf("lines of code in no entity: %v\nreferences that resolve to nothing: %v", lines, references)
			if lines.missed*5 > lines.all {
				t.Error("more than a fifth of the code belongs to no entity")
			}
		})
	}
}

// countLines leaves out comments, imports, markup and lines with no word.
// A line's kind is how its statement starts.
func countLines(repo *langtest.Repo, lines *share) {
	opening, word := regexp.MustCompile(`^\W*[\w$]+\W?`), regexp.MustCompile(`\w`)
	for filePath, file := range repo.Files {
		text := slices.Clone(repo.Texts[filePath])
		outline := repo.Language.Outline(filePath, string(text))
		ignored := append([]code.Span{{End: outline.Head}}, outline.Comments...)
		for _, statement := range outline.Imports {
			ignored = append(ignored, statement.Span)
		}
		for _, span := range ignored {
			lang.Erase(text[span.Start:span.End])
		}
		isSeen := make([]bool, file.Module().End+2)
		for _, e := range file.Entities[1:] {
			// A namespace only holds entities.
			for line := e.Start; line <= e.End && (line == e.Line || !e.Kind.IsType() || !e.Is(code.Hidden)); line++ {
				isSeen[line] = true
			}
		}
		if outline.ScriptPath != "" {
			all := slices.Clone(text)
			lang.Erase(text)
			for _, script := range outline.Scripts {
				copy(text[script.Start:], all[script.Start:script.End])
			}
		}
		kind := ""
		for i, line := range strings.Split(string(text), "\n") {
			if start := opening.FindString(line); start != "" && lang.Indentation(line) == "" {
				kind = path.Ext(filePath) + " " + start
			}
			if word.MatchString(line) {
				lines.add(!isSeen[i+1], kind)
			}
		}
	}
}

// countReferences counts only names that the repository declares, since the rest are libraries'. Some
// of these are too, so the share is an upper bound. A nested function's references count once.
func countReferences(repo *langtest.Repo, references *share) {
	linker, declarations := repo.Linker(), map[string]int{}
	for e := range repo.Entities {
		declarations[e.Name] += int(min(e.Index, 1))
	}
	for e := range repo.Entities {
		if e.Index != 0 && e.Enclosing().Kind.Callable() {
			continue
		}
		for _, ref := range e.Refs {
			expr, kind := e.File.Exprs[ref.Expr], "a name"
			if len(expr.Args) > 0 {
				kind = "a member"
			}
			if declarations[expr.Name] == 1 {
				kind += " that is declared once"
			}
			if alone := *e; declarations[expr.Name] > 0 && ref.Relation != code.Declares {
				alone.Refs = []code.Ref{ref}
				references.add(len(linker.Uses(&alone)) == 0, path.Ext(e.File.Path)+" "+kind)
			}
		}
	}
}
