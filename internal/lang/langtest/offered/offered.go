// Package offered collects the import lines of real answers, for a language's own tools to judge.
// It stands apart from langtest because it needs the engine, whose layers test with langtest.
package offered

import (
	"fmt"
	"path"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/engine"
	"featlens/internal/lang/langtest"
)

// Line is an import that was offered to a file.
type Line struct {
	// File may not exist yet.
	File string `json:"file"`
	Text string `json:"text"`
	// Home is the file of the entity that the line is for.
	Home string `json:"home"`
}

// Lines asks for the context of up to count functions, spread evenly over the files that wanted accepts.
// It returns the distinct lines that those files lack once the function is masked. Every fifth function is
// asked for as a new one, in a new folder beside its file.
func Lines(t *testing.T, repo *langtest.Repo, count int, wanted func(path string) bool) (lines []Line, targets int) {
	t.Helper()
	var functions []*code.Entity
	for e := range repo.Entities {
		// A checked-in bundle would supply most of the targets.
		isWritten := len(repo.Texts[e.File.Path]) < 200_000 && !repo.Language.IsTest(e.File.Path)
		if e.Kind.Callable() && !e.Is(code.Hidden|code.Stub) && isWritten && wanted(e.File.Path) {
			functions = append(functions, e)
		}
	}
	t.Setenv("FEATLENS_CACHE", langtest.Work("indexes"))
	t.Setenv("FEATLENS_DATA", t.TempDir())
	asked, err := engine.Open(engine.Options{Repo: repo.Root})
	if err != nil {
		t.Fatal(err)
	}
	defer asked.Close()
	seen, targets := map[Line]bool{}, min(count, len(functions))
	for i := range targets {
		function := functions[i*len(functions)/targets]
		file := function.File.Path
		request := answer.Request{Target: fmt.Sprint(file, ":", function.Line), Requirement: function.Name + " " + function.Doc, Rewrite: true}
		if i%5 == 4 {
			file = path.Join(path.Dir(file), "fresh", "Fresh"+path.Ext(file))
			request.Target = file
		}
		a, err := asked.Context(t.Context(), request)
		if err != nil {
			t.Fatalf("%s: %v", request.Target, err)
		}
		for _, pick := range a.Result.Picks {
			if line := (Line{file, a.MaskedImport(pick.Entity), pick.Entity.File.Path}); line.Text != "" && !seen[line] {
				seen[line], lines = true, append(lines, line)
			}
		}
	}
	return lines, targets
}
