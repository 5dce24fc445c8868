package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/answer"
)

// In each archive, "code TARGET" is given for the target, and the "expect" after
// it has lines such as "adds TEXT". All other files make the repository.
func TestComplete(t *testing.T) {
	t.Setenv("FEATLENS_CACHE", t.TempDir())
	paths, _ := filepath.Glob("testdata/complete/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "code ") })
		dir := t.TempDir()
		if err := txtar.Write(&txtar.Archive{Files: archive.Files[:cases]}, dir); err != nil {
			t.Fatal(err)
		}
		e, err := Open(Options{Repo: dir})
		if err != nil {
			t.Fatal(err)
		}
		for pair := range slices.Chunk(archive.Files[cases:], 2) {
			request := answer.Request{Target: strings.TrimPrefix(pair[0].Name, "code "), Requirement: string(archive.Comment)}
			g, err := e.Complete(t.Context(), request, string(pair[0].Data))
			if err != nil {
				t.Fatalf("%s, %s: %v", path, request.Target, err)
			}
			if onDisk, _ := os.ReadFile(filepath.Join(dir, g.Target.Path)); g.Problem == "" && string(onDisk) != string(g.Change.Before) {
				t.Errorf("%s was written", g.Target.Path)
			}
			for line := range strings.Lines(string(pair[1].Data)) {
				if !g.meets(strings.TrimSuffix(line, "\n")) {
					t.Errorf("%s: not true: %sproblem %q, reused %v, refers %v, invented %v\n%s", path, line, g.Problem, g.Reused, g.Refers, g.Invented, g.Diff)
				}
			}
		}
		e.Close()
	}
}

func (g *Generation) meets(expectation string) bool {
	switch kind, want, _ := strings.Cut(expectation, " "); kind {
	case "adds":
		return strings.Contains(g.Diff, "\n+"+want+"\n")
	case "lacks":
		return g.Diff != "" && !strings.Contains(g.Diff, want)
	case "reused":
		return slices.Contains(g.Reused, want)
	case "refers":
		return strings.Join(g.Refers, " ") == want
	case "invented":
		return g.Problem == "" && strings.Join(g.Invented, " ") == want
	case "target":
		return g.Target.Name == want
	case "problem":
		return strings.Contains(g.Problem, want) && g.Diff == ""
	}
	return false
}
