package target_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"featlens/internal/answer"
	"featlens/internal/index"
	"featlens/internal/lang/all"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func snapshotOf(t *testing.T, root string) *index.Snapshot {
	t.Helper()
	snapshot, err := index.New(index.DefaultConfig(root, all.Languages())).Refresh(t.Context())
	must(t, err)
	return snapshot
}

// Each line of the archive's comment is: target | qualified name | owner's kind and name | note.
func TestNewTargets(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/new.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	snapshot := snapshotOf(t, root)
	for line := range strings.Lines(string(archive.Comment)) {
		want := strings.TrimSpace(line)
		target, _, _ := strings.Cut(want, " | ")
		a, err := answer.For(t.Context(), snapshot, answer.Request{Target: target, Requirement: "Send a message."})
		if err != nil {
			t.Errorf("%s: %v", target, err)
			continue
		}
		owner := a.Graph.Owner(a.Masked)
		got := append([]string{target, a.Graph.Name(a.Masked), owner.Kind.String() + " " + owner.Name}, a.Place.Notes...)
		if got := strings.Join(got, " | "); got != want || a.Place.Function != nil {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		for _, pick := range a.Result.Picks {
			if pick.Entity.IsPlanned() {
				t.Errorf("%s is offered %s, which doesn't exist", target, pick.Entity.Name)
			}
		}
	}
	for target, want := range map[string]string{
		"services/mail.py::Mial.send":   "there is no class Mial",
		"services/mail.py::LIMIT":       "is of kind variable",
		"services/mail.py::a b":         "not a function's name",
		"web/api.js::api.send(a, b)":    "not a function's name",
		`web/api.js::router.get("/no")`: `there is no router.get("/no")`,
	} {
		if _, err := answer.For(t.Context(), snapshot, answer.Request{Target: target}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s with no requirement gives %v, want %s", target, err, want)
		}
	}
}
