package prompt

import (
	"slices"

	"featlens/internal/code"
)

// choose spends the budget in order of worth. In the first round each step has a share, so that a large
// class or a long function leaves room for the steps after it. The second round takes what remains.
func (g *page) choose() {
	picks := g.picks()
	g.allow(100, g.Budget)
	g.showTarget()
	tested, wanted := g.showEssentials()
	g.allow(100, g.Budget)
	for _, e := range picks {
		g.showPick(e)
	}
	g.showRanking()
	if g.IsBaseline {
		g.showRelations()
		g.showAll(g.membersOf(slices.DeleteFunc(slices.Clone(picks), func(e *code.Entity) bool { return !e.Kind.IsType() })), declared)
		g.showAll(picks, summarised, coded, complete)
		return
	}
	near := slices.DeleteFunc(g.neighbours(), g.isLeftOut)
	own := slices.Concat(g.typesAround(g.Target), g.baseTypes(), g.typesAround(tested[:min(len(tested), 1)]...))
	members := g.membersOf(own)
	g.allow(10, g.Budget)
	g.showImports()
	if g.writesTest() {
		g.Pool = slices.DeleteFunc(slices.Clone(g.Pool), g.isOtherTest)
		wanted = append(g.showTesting(tested), wanted...)
	}
	g.allow(50, g.Budget)
	g.showAll(slices.Concat(own, members), named)
	g.allow(17, g.Budget)
	caller := g.showUser(g.callers, "Calls")
	g.showUser(g.tests, "Tests")
	g.showExamples()
	g.allow(15, g.Budget/12)
	g.showAll(picks, summarised)
	likely := picks[:len(slices.DeleteFunc(slices.Clone(g.Items), func(item Item) bool { return item.Weak }))]
	g.showAll(likely, coded)
	g.allow(27, g.Budget/8)
	if g.IsEdit {
		// The present code shows the file's style, and what it calls says more than its neighbours do.
		g.allow(12, g.Budget/8)
		g.showAll(wanted, summarised, coded)
		g.allow(15, g.Budget/8)
	}
	g.showAround(near)
	g.allow(8, g.Budget)
	g.showAll(slices.DeleteFunc(slices.Clone(members), func(e *code.Entity) bool { return !e.Kind.IsValue() }), declared, summarised)
	g.allow(30, g.Budget)
	g.showPool()
	g.allow(10, 2*cheapName)
	further := g.membersOf(g.typesOf(picks))
	g.showAll(slices.Concat(further, near, g.peers()), named)

	g.used = g.tokens.Count(g.writeAll())
	g.allow(100, g.Budget)
	g.showAll(picks, summarised)
	g.showAll(likely, coded)
	g.showAll(wanted, summarised, coded)
	g.showAll(picks, coded)
	g.showExamples()
	g.showAll(caller, coded)
	g.showRelations()
	g.showAll(slices.Concat(members, further), declared)
	g.showAround(near)
	g.showAll(slices.Concat(members, further), summarised)
	for _, e := range g.Pool {
		g.showImported(e, summarised)
	}
	g.showAll(slices.Concat(picks, near), complete)
	g.showAll(slices.Concat(members, g.Pool), coded)
}

// showEssentials shows what comes before the ranking in an edit, a test or a new class. It returns
// the code under test, and what is worth showing whole if there is room in the end.
func (g *page) showEssentials() (tested, wanted []*code.Entity) {
	if g.Target == nil || g.IsBaseline {
		return nil, nil
	}
	if g.writesTest() {
		if tested = g.tested(); len(tested) > 0 {
			g.allow(75, g.Budget)
			g.showTested(tested[0])
		}
	}
	if g.IsEdit {
		wanted = g.showTies()
	} else if g.newOwner() != nil {
		wanted = g.showKin()
	}
	return tested, wanted
}

// cheapName is the most tokens that a name takes in a list that is there already.
const cheapName = 5

// showPool shows what ranked below the items. The lower an entity ranks the less it may cost, so the
// first get a declaration, the next a name, and the last a name only if their owner is shown anyway.
func (g *page) showPool() {
	for i, e := range g.Pool {
		if g.dearest = g.Budget / 5 / (i + 1); !g.showImported(e, declared) {
			g.dearest = max(4*g.dearest, cheapName)
			g.show(e, named)
		}
	}
}

func (g *page) showRanking() {
	g.buy(g.tokens.Count(g.writeRanking()), func() { g.hasRanking = true }, func() { g.hasRanking = false })
}

func (g *page) picks() (picks []*code.Entity) {
	for _, item := range g.Items {
		picks = append(picks, item.Entity)
	}
	return picks
}

// showAll takes all the entities to one level of detail before the next.
func (g *page) showAll(entities []*code.Entity, levels ...detail) {
	for _, level := range levels {
		for _, e := range entities {
			if !g.isLeftOut(e) {
				g.showOverloads(e, level)
			}
		}
	}
}

func (g *page) showOverloads(e *code.Entity, level detail) (isShown bool) {
	for _, overload := range g.overloads(e, level) {
		isShown = g.show(overload, level) || isShown
	}
	return isShown
}

// isLeftOut reports whether the reader has the entity before them already, or there is nothing to show yet.
func (g *page) isLeftOut(e *code.Entity) bool {
	return g.Target != nil && (e == g.Target || e.IsPlanned() || g.FileIsOpen && e.File == g.Target.File)
}

// showTarget shows the target's header within its class, or for a new function the class alone.
func (g *page) showTarget() {
	switch {
	case g.Target == nil, g.IsEdit && g.FileIsOpen:
	case g.Target.Signature != "":
		g.show(g.Target, declared)
	default:
		owner := g.Target
		for owner.IsPlanned() {
			owner = owner.Enclosing()
		}
		if owner.Index != 0 {
			g.show(owner, declared)
		}
	}
}

// showImported shows an entity with the import that it needs, and reports whether there is no more to do for it.
func (g *page) showImported(e *code.Entity, level detail) bool {
	if g.isLeftOut(e) || e.Kind == code.Module {
		return true
	}
	isShown := g.showOverloads(e, level)
	if isShown {
		g.needImport(e.File, e)
	}
	return isShown
}

// showPick shows how to call a ranked entity, which for a class takes its constructor.
func (g *page) showPick(e *code.Entity) {
	if !g.showOverloads(e, declared) {
		return
	}
	g.needImport(e.File, e)
	g.showAll(g.constructors(e), declared)
}

// showAround shows the nearest definitions in full, or else by their headers, until there is no room.
func (g *page) showAround(near []*code.Entity) {
	for _, e := range near {
		if !g.show(e, coded) && !g.show(e, declared) && g.limit-g.used < g.dearest {
			return
		}
	}
}

func (g *page) showExamples() {
	for _, e := range g.Examples {
		if !g.isLeftOut(e) && g.showNoted(e, coded, "Similar to the target:") {
			g.needImportsOf(e)
			if n := len(g.similar); !slices.Contains(g.similar, e) {
				g.buy(g.tokens.Count(g.writeSimilar(e)), func() { g.similar = append(g.similar, e) }, func() { g.similar = g.similar[:n] })
			}
		}
	}
}

func (g *page) showRelations() {
	g.buy(g.tokens.Count(g.writeRelations()), func() { g.hasRelations = true }, func() { g.hasRelations = false })
}
