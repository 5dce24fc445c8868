//go:build integration

package target_test

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang/langtest"
)

var projects = flag.String("projects", langtest.Work("heldout/*/*"), "the folders to take functions from")

// Real functions are deleted, alone or with what holds them, and then asked for by name.
func TestRealFunctionsCanBePlanned(t *testing.T) {
	roots, err := filepath.Glob(*projects)
	must(t, err)
	if len(roots) == 0 {
		t.Fatalf("no project is at %s: run tools/corpus/fetch.py heldout", *projects)
	}
	for _, root := range roots {
		snapshot, random := snapshotOf(t, root), rand.New(rand.NewPCG(1, 2))
		view, paths := snapshot.View(index.Scope{WithTests: true}), snapshot.Paths()
		for range min(len(paths), 40) {
			file := view.File(paths[random.IntN(len(paths))])
			functions := slices.DeleteFunc(slices.Clone(file.Entities), func(e *code.Entity) bool {
				return !e.Kind.Callable() || e.Is(code.Generated)
			})
			if len(functions) == 0 {
				continue
			}
			function := functions[random.IntN(len(functions))]
			gone := function
			for gone.Index != 0 && random.IntN(2) == 0 {
				gone = gone.Enclosing()
			}
			text, err := snapshot.Text(file.Path)
			must(t, err)
			text = slices.Concat(text[:gone.Whole.Start], text[gone.Whole.End:])
			before, err := snapshot.With(t.Context(), index.Overlay{Path: file.Path, Text: text, Deleted: gone.Index == 0})
			must(t, err)
			target := file.Path + "::" + function.LocalName()
			a, err := answer.For(t.Context(), before, answer.Request{Target: target, Requirement: function.Name})
			switch {
			case err != nil:
				t.Errorf("%s in %s: %v", target, root, err)
			case a.Masked.LocalName() != function.LocalName() || a.Masked.File.Package != file.Package || len(a.Place.Notes) > 0:
				t.Logf("%s is %s %s", target, a.Graph.Name(a.Masked), strings.Join(a.Place.Notes, " "))
			}
		}
	}
}
