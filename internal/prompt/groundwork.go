package prompt

import (
	"cmp"
	"slices"

	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text/cl100k"
)

// Groundwork is the part of a prompt's work that needs no ranking, and so can be done beside that. It serves one prompt.
type Groundwork struct {
	// callers are the target's nearest, and tests those of an edit.
	callers, tests users
	// home is the target's file, and tokens has counted the code around the target.
	home   *sheet
	tokens cl100k.Counter
	// Err is set if a file couldn't be loaded.
	Err error
}

// LayGroundwork seeks an edit's tests in withTests.
func LayGroundwork(input Input, withTests *index.View) (work Groundwork) {
	if input.Target == nil || input.IsBaseline {
		return work
	}
	g := newPage(input)
	if !g.writesTest() && g.Target.Name != "" {
		work.callers = g.usersOf(g.Target, g.IsInTests, mostCallers)
	}
	if g.IsEdit && !g.IsInTests {
		work.tests = g.usersIn(graph.New(withTests), g.Target, true, mostTests)
	}
	work.home, work.tokens = g.readHome(), g.tokens
	work.Err = cmp.Or(g.View.Err(), withTests.Err())
	return work
}

// readHome returns the sheet of the target's file. The sheet remembers the secrets of the code that is likeliest to be
// shown, and the counter its words.
func (g *page) readHome() *sheet {
	const bytesPerToken = 4
	home, room := g.readSheet(g.Target.File), bytesPerToken*g.Budget
	for _, e := range slices.Insert(slices.DeleteFunc(g.neighbours(), g.isLeftOut), 0, g.Target) {
		if p := home.parts[e.Index]; p != nil && (e == g.Target || p.size() < room/2 && !p.isOutline()) {
			room -= p.size()
			g.tokens.Count(p.cut(p.Start, p.End))
		}
	}
	return home
}
