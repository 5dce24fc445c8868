package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/review/likeness"
	"featlens/internal/text"
)

func printHelpers(ctx context.Context, flags *flag.FlagSet, args []string) error {
	count := flags.Int("n", 10, "helpers from each application")
	_ = flags.Parse(args)
	for _, dir := range flags.Args() {
		a := applicationAt(dir)
		err := a.withSnapshot(ctx, func(snapshot *index.Snapshot) error {
			view := a.view(snapshot)
			for _, e := range sampleHelpers(view, *count) {
				fmt.Printf("-- %s %s::%s --\n%s\n", a.name, e.File.Path, e.LocalName(), view.Lines(e.File.Path, e.Start, e.End))
			}
			return view.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var extensions = map[string]string{"python": ".py", "go": ".go", "java": ".java", "typescript": ".ts", "javascript": ".js", "rust": ".rs"}

// view has the application's own code in its main language.
func (a application) view(snapshot *index.Snapshot) *index.View {
	language, _ := all.Languages().Of("a" + extensions[a.language])
	return snapshot.View(index.Scope{Language: language})
}

// shuffled returns a view's functions in an order that goes by their places alone.
func shuffled(view *index.View) []index.Hit {
	hits := slices.DeleteFunc(view.All(), func(hit index.Hit) bool { return !hit.Kind.Callable() })
	order := func(hit index.Hit) uint32 { return uint32(text.Hash(fmt.Sprint(hit.Index, hit.Path))) * 2654435761 }
	slices.SortStableFunc(hits, func(a, b index.Hit) int { return cmp.Compare(order(a), order(b)) })
	return hits
}

// sampleHelpers picks short functions that other files use, and that need little else of the repository. At most one in five
// is an instance's method, and at most two are from one file.
func sampleHelpers(view *index.View, count int) (sample []*code.Entity) {
	const leastBytes, mostBytes, mostUsed = 110, 650, 2
	g, methods, taken := graph.New(view), 0, map[string]int{}
	for _, hit := range shuffled(view) {
		e := view.Entity(hit)
		body, isMethod := e.Body.End-e.Body.Start, e.Kind != code.Function && !e.Is(code.Static)
		if !likeness.IsHelper(e) || isMethod && methods >= count/5 || taken[hit.Path] == 2 || e != e.Canonical() {
			continue
		}
		for _, doc := range e.Docs {
			if e.Body.Contains(doc) {
				body -= doc.End - doc.Start
			}
		}
		// Components and hooks are mostly markup and wiring.
		isComponent := slices.Contains([]string{".tsx", ".jsx", ".vue"}, path.Ext(hit.Path)) || strings.HasPrefix(e.Name, "use")
		if body < leastBytes || body > mostBytes || e.End-e.Line < 2 || isComponent || len(g.BodyUses(e)) > mostUsed || len(g.Overrides(e)) > 0 ||
			len(usersOf(g, e)) == 0 {
			continue
		}
		if taken[hit.Path]++; isMethod {
			methods++
		}
		if sample = append(sample, e); len(sample) == count {
			break
		}
	}
	return sample
}

// usersOf returns the functions of other files that use a helper.
func usersOf(g *graph.Graph, helper *code.Entity) (users []*code.Entity) {
	const most = 8
	for edge := range g.Users(helper) {
		if edge.From.File != helper.File && edge.From.Kind.Callable() {
			if users = append(users, edge.From); len(users) == most {
				break
			}
		}
	}
	return users
}
