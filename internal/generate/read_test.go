package generate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/answer"
	"featlens/internal/index"
	"featlens/internal/lang/all"
)

func newTask(ctx context.Context, ix *index.Index, request answer.Request) (*Task, error) {
	return index.Ask(ctx, ix, func(snapshot *index.Snapshot) (*Task, error) {
		found, err := answer.For(ctx, snapshot, request)
		if err != nil {
			return nil, err
		}
		return NewTask(found)
	})
}

// In each archive, "code TARGET" is a reply for the target, and the "expect" after it has
// lines such as "adds TEXT". All other files make the repository, and the comment is the
// requirement. Code must be free of faults unless a line names one.
func TestRead(t *testing.T) {
	paths, _ := filepath.Glob("testdata/replies/*.txtar")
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
		ix := index.New(index.DefaultConfig(dir, all.Languages()))
		for pair := range slices.Chunk(archive.Files[cases:], 2) {
			task, err := newTask(t.Context(), ix, answer.Request{Target: strings.TrimPrefix(pair[0].Name, "code "), Requirement: string(archive.Comment)})
			if err != nil {
				t.Fatalf("%s, %s: %v", path, pair[0].Name, err)
			}
			g, err := task.Read(t.Context(), string(pair[0].Data))
			if err != nil {
				t.Fatalf("%s, %s: %v", path, pair[0].Name, err)
			}
			expected := strings.Split(strings.TrimSpace(string(pair[1].Data)), "\n")
			if !slices.ContainsFunc(expected, namesAFault) {
				expected = append(expected, "sound")
			}
			for _, line := range expected {
				if !g.meets(line) {
					t.Errorf("%s: not true: %s\nof:\n%sfault %q, reused %v, refers %v\n%s", path, line, pair[0].Data, g.Fault(), g.Reused, g.Refers, g.Diff)
				}
			}
		}
	}
}

func namesAFault(expectation string) bool {
	kind, _, _ := strings.Cut(expectation, " ")
	return kind == "invented" || kind == "flaw" || kind == "problem"
}

func (g *Generation) meets(expectation string) bool {
	switch kind, want, _ := strings.Cut(expectation, " "); kind {
	case "sound":
		return g.Fault() == ""
	case "adds":
		return strings.Contains(g.Diff, "\n+"+want+"\n")
	case "lacks":
		return g.Diff != "" && !strings.Contains(g.Diff, want)
	case "reused":
		return slices.Contains(g.Reused, want)
	case "refers":
		return strings.Join(g.Refers, " ") == want
	case "invented":
		return g.Diff != "" && strings.Join(g.Invented, " ") == want
	case "flaw":
		return g.Diff != "" && strings.Contains(strings.Join(g.Flaws, "\n"), want)
	case "doubts":
		return strings.Join(g.doubts, " ") == want
	case "target":
		return g.Target.Name == want
	case "problem":
		return strings.Contains(g.Problem, want) && g.Diff == ""
	}
	return false
}
