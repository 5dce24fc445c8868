package prompt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// choose spends the budget in order of worth. In the first round each step has a share, so that a large
// class or a long function leaves room for the steps after it. The second round takes what remains.
func (g *page) choose() {
	picks := g.picks()
	g.allow(100, g.Budget)
	g.showTarget()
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
	near, own := g.neighbours(), g.ownTypes()
	members := g.membersOf(own)
	g.allow(10, g.Budget)
	g.showImports()
	g.allow(50, g.Budget)
	g.showAll(slices.Concat(own, members), named)
	g.allow(17, g.Budget)
	caller := g.showCaller()
	g.showExamples()
	g.allow(15, g.Budget/12)
	g.showAll(picks, summarised)
	g.showAll(picks[:len(slices.DeleteFunc(slices.Clone(g.Items), func(item Item) bool { return item.Weak }))], coded)
	g.allow(27, g.Budget/8)
	g.showAround(near)
	g.allow(8, g.Budget)
	g.showAll(slices.DeleteFunc(slices.Clone(members), func(e *code.Entity) bool { return !e.Kind.IsValue() }), declared, summarised)
	g.allow(30, g.Budget)
	g.showPool()
	g.allow(10, 2*cheapName)
	further := g.membersOf(g.typesOf(picks))
	g.showAll(slices.Concat(further, near, g.peers()), named)

	g.used = g.counter.tokens(g.writeAll())
	g.allow(100, g.Budget)
	g.showAll(picks, summarised, coded)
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
	g.buy(g.counter.tokens(g.writeRanking()), func() { g.hasRanking = true }, func() { g.hasRanking = false })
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

// isLeftOut reports whether the reader has the entity before them already.
func (g *page) isLeftOut(e *code.Entity) bool {
	return g.Target != nil && (e == g.Target || g.FileIsOpen && e.File == g.Target.File)
}

// showTarget shows the target's header within its class, or for a new function the class alone.
func (g *page) showTarget() {
	switch {
	case g.Target == nil:
	case g.Target.Signature != "":
		g.show(g.Target, declared)
	case g.Target.Parent != 0:
		g.show(g.Target.Enclosing(), declared)
	}
}

// showImported shows an entity with the import that it needs, and reports whether there is no more to do for it.
func (g *page) showImported(e *code.Entity, level detail) bool {
	if g.isLeftOut(e) || e.Kind == code.Module {
		return true
	}
	isShown := g.showOverloads(e, level)
	if isShown {
		g.need(e.File, g.Import(e))
	}
	return isShown
}

// showPick shows how to call a ranked entity, which for a class takes its constructor.
func (g *page) showPick(e *code.Entity) {
	if !g.showOverloads(e, declared) {
		return
	}
	g.need(e.File, g.Import(e))
	isConstructor := func(member *code.Entity) bool { return member.Is(code.Constructor) && g.isUsable(member) }
	if i := slices.IndexFunc(e.Children(), isConstructor); i >= 0 {
		g.showAll(e.Children()[i:i+1], declared)
	}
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
				g.buy(g.counter.tokens(g.writeSimilar(e)), func() { g.similar = append(g.similar, e) }, func() { g.similar = g.similar[:n] })
			}
		}
	}
}

// showCaller shows one function that uses the target: all of it if it is short, and else the line that does.
func (g *page) showCaller() []*code.Entity {
	const mostTried, shortLines = 20, 25
	if g.Target == nil || g.Target.Name == "" {
		return nil
	}
	name, used := g.Target.Name, g.Target.Canonical()
	if g.Target.Is(code.Constructor) {
		used = g.Graph.Owner(g.Target)
		name = used.Name
	}
	distance := func(hit index.Hit) int {
		return slices.Index([]bool{hit.Path == g.Target.File.Path, path.Dir(hit.Path) == path.Dir(g.Target.File.Path), true}, true)
	}
	hits := g.View.Mentioning(name)
	slices.SortFunc(hits, func(a, b index.Hit) int {
		return cmp.Or(distance(a)-distance(b), cmp.Compare(a.Path, b.Path), a.Index-b.Index)
	})
	isUse := func(link code.Link) bool { return link.To == used }
	var callers []*code.Entity
	for _, hit := range hits[:min(len(hits), mostTried)] {
		e := g.View.Entity(hit)
		mayCall := e.Kind != code.Module && !e.Kind.IsType() && !g.isLeftOut(e) && !e.Overlaps(g.Target)
		if mayCall && slices.ContainsFunc(g.Graph.Uses(e), isUse) && g.Graph.Linker(e.File).Selects(e, g.Target) {
			if callers = append(callers, e); e.End-e.Line < shortLines {
				callers = callers[len(callers)-1:]
				break
			}
		}
	}
	note := "Calls the target: "
	if len(callers) == 0 {
		for edge := range g.Graph.UsersThroughBases(g.Target) {
			if edge.From.Kind.Callable() && !g.isLeftOut(edge.From) {
				callers, note = append(callers, edge.From), "Calls the target through "+edge.To.LocalName()+": "
				break
			}
		}
	}
	for _, e := range callers {
		if e.End-e.Line < shortLines && g.showNoted(e, coded, note) || g.showNoted(e, declared, note+g.lineOfUse(e, name)) {
			return []*code.Entity{e}
		}
	}
	return nil
}

// lineOfUse returns the line on which a function first refers to a name.
func (g *page) lineOfUse(e *code.Entity, name string) string {
	p := g.sheet(e.File).parts[e.Index]
	i := slices.IndexFunc(e.Refs, func(ref code.Ref) bool { return e.File.Exprs[ref.Expr].Name == name })
	if p == nil || i < 0 {
		return ""
	}
	start := min(max(p.lineStart(e.Refs[i].Line), p.Start), p.End)
	return text.Clip(strings.TrimSpace(p.cut(start, min(lang.LineEnd(p.source, start), p.End))), shortValue)
}

func (g *page) showRelations() {
	g.buy(g.counter.tokens(g.writeRelations()), func() { g.hasRelations = true }, func() { g.hasRelations = false })
}
