package generate

import (
	"context"
	"fmt"
	"path"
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
// requirement. "edit TARGET: REQUIREMENT" is the reply to an edit. Code must be free of
// faults and affect no caller, unless a line says otherwise.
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
		cases := slices.IndexFunc(archive.Files, func(f txtar.File) bool {
			return strings.HasPrefix(f.Name, "code ") || strings.HasPrefix(f.Name, "edit ")
		})
		dir := t.TempDir()
		if err := txtar.Write(&txtar.Archive{Files: archive.Files[:cases]}, dir); err != nil {
			t.Fatal(err)
		}
		ix := index.New(index.DefaultConfig(dir, all.Languages()))
		for pair := range slices.Chunk(archive.Files[cases:], 2) {
			kind, target, _ := strings.Cut(pair[0].Name, " ")
			request := answer.Request{Target: target, Requirement: string(archive.Comment), Rewrite: kind == "code"}
			if kind == "edit" {
				request.Target, request.Requirement, _ = strings.Cut(target, ": ")
			}
			task, err := newTask(t.Context(), ix, request)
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
			for _, kind := range []string{"breaks", "checks"} {
				if !slices.ContainsFunc(expected, func(line string) bool { return strings.HasPrefix(line, kind) }) {
					expected = append(expected, kind)
				}
			}
			if unmet := slices.DeleteFunc(expected, g.meets); len(unmet) > 0 {
				t.Errorf("%s, %s: not true: %q\nfault %q, reused %v, refers %v\nbreaks %v\nchecks %v\n%s",
					path, pair[0].Name, unmet, g.Fault(), g.Reused, g.Refers, g.Breaks, g.ToCheck, g.Diff)
			}
		}
	}
}

func places(affected []Affected) string {
	var places []string
	for _, a := range affected {
		places = append(places, fmt.Sprint(path.Base(a.Path), ":", a.Line))
	}
	return strings.Join(places, " ")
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
	case "removes":
		return strings.Contains(g.Diff, "\n-"+want+"\n")
	case "changes":
		return fmt.Sprintf("+%d -%d", strings.Count(g.Diff, "\n+")-1, strings.Count(g.Diff, "\n-")) == want
	case "breaks":
		return places(g.Breaks) == want
	case "checks":
		return places(g.ToCheck) == want
	case "reason":
		return slices.ContainsFunc(slices.Concat(g.Breaks, g.ToCheck), func(a Affected) bool { return a.Reason == want })
	case "note":
		return strings.Contains(strings.Join(g.Notes, "\n"), want)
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

func TestALikelyBaseIsSuggested(t *testing.T) {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte("-- base.py --\nclass Sender:\n    pass\n")), dir); err != nil {
		t.Fatal(err)
	}
	ix := index.New(index.DefaultConfig(dir, all.Languages()))
	task, err := newTask(t.Context(), ix, answer.Request{Target: "sms.py::Sms.send", Requirement: "Send a text."})
	if err != nil {
		t.Fatal(err)
	}
	task.Result.Base = task.View.File("base.py").Module().Child("Sender")
	if _, request := task.Messages(); !strings.Contains(request, "Its base is probably `Sender`") {
		t.Error(request)
	}
}
