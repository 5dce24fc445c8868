package prompt

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// purchase is one addition to the prompt.
type purchase struct {
	cost int
	undo func()
}

// buy makes a change if its tokens fit.
func (g *page) buy(cost int, change, undo func()) bool {
	if cost > g.room() {
		return false
	}
	change()
	g.used, g.purchases = g.used+cost, append(g.purchases, purchase{cost, undo})
	return true
}

func (g *page) room() int { return min(g.limit-g.used, g.dearest) }

// allow lets what follows take so many percent of the budget, and so many tokens at a time.
func (g *page) allow(percent, dearest int) {
	g.limit, g.dearest = min(g.Budget, g.used+g.spare*percent/100), dearest
}

// locate returns the part that shows an entity, and the least detail at which it does. That is a short outer
// part for one that can't stand alone, such as a field of a type that is written on one line.
func (g *page) locate(e *code.Entity) (host *part, least detail) {
	const longestHost = 600
	own := g.sheet(e.File).parts[e.Index]
	host, least = own, declared
	for p := own; p != nil && p.parent != nil; p = p.parent {
		outer := p.parent
		switch {
		case p.standsAlone():
		case outer.body().End > 0 && !outer.body().Contains(p.Span),
			!outer.isOutline() && !outer.isCallable() && outer.size() <= shortValue:
			host, least = outer, declared
		case !outer.isOutline() && outer.size() <= longestHost && !g.holdsTarget(p):
			host, least = outer, coded
		}
	}
	return host, least
}

// isWhole reports whether the part's text, children and all, is in the prompt.
func (p *part) isWhole() bool {
	return p != nil && (p.level >= coded && !p.isOutline() || p.parent.isWhole())
}

// isVisible reports whether the entity's own text is in the prompt.
func (g *page) isVisible(e *code.Entity) bool {
	if g.sheets[e.File] == nil || g.isInPresentCode(e) {
		return g.sheets[e.File] != nil
	}
	host, least := g.locate(e)
	return host != nil && (host.level >= least || host.isWhole())
}

func (p *part) totalCost() int {
	total := p.cost
	for _, child := range p.children {
		if isShown(child) {
			total += child.totalCost()
		}
	}
	return total
}

// raise shows a part in more detail, within the parts around it, if that leaves room for some more tokens.
func (g *page) raise(p *part, level detail, extra int) bool {
	if p.isOutline() {
		level = min(level, summarised)
	}
	if p.level >= level || p.parent.isWhole() {
		return true
	}
	// Few tokens are this long, and measuring a large text is slow.
	const longestToken = 8
	if level >= coded && (p.size()/longestToken > g.room()+p.totalCost() || p.holdsData()) {
		return false
	}
	type change struct {
		*part
		level detail
		cost  int
	}
	var changes []change
	total := 0
	for outer := p; outer != nil && (outer == p || !isShown(outer)); outer, level = outer.parent, declared {
		written := g.heading(outer.sheet) + Fenced(outer.language.Name, outer.file.Module().Signature)
		if outer.parent != nil {
			written = outer.placed(g.writeAlone(outer, level), outer.marginAt(outer.Start))
		}
		if total -= outer.cost; level >= coded {
			total -= outer.totalCost() - outer.cost
		}
		// Only the part itself may have been paid for, so from here the total only grows.
		cost := g.tokens.UpTo(g.room()-extra-total, written)
		if total += cost; total+extra > g.room() {
			return false
		}
		changes = append(changes, change{outer, level, cost})
	}
	swap := func() {
		for i := range changes {
			c := &changes[i]
			c.part.level, c.level, c.part.cost, c.cost = c.level, c.part.level, c.cost, c.part.cost
		}
	}
	return g.buy(total, swap, swap)
}

// holdsData reports whether a line is too long to be code, as an embedded image is.
func (p *part) holdsData() bool {
	for line := range strings.Lines(p.source[p.Start:p.End]) {
		if len(line) > 2*maxLineBytes {
			return true
		}
	}
	return false
}

// show puts an entity in the prompt in at least some detail, and reports whether it is there.
func (g *page) show(e *code.Entity, level detail) bool {
	// No file is read, and no text is measured, that has no chance to fit.
	const leastName, leastDeclaration, leastFile = 2, 5, 20
	if room := g.room(); room < leastName || level > named && room < leastDeclaration || g.sheets[e.File] == nil && room < leastFile {
		return false
	}
	if g.isInPresentCode(e) {
		return true
	}
	if e.Kind == code.Module {
		return g.raise(g.sheet(e.File).parts[0], declared, 0)
	}
	if level == named {
		return g.isVisible(e) || g.mention(e, named)
	}
	host, least := g.locate(e)
	if host == nil {
		return e.Signature != "" && g.mention(e, declared)
	}
	if host != g.sheet(e.File).parts[e.Index] {
		level = least
	}
	if first := host.parent.children[0]; host.parent.entity == nil && e.Is(code.Constant) && first.standsAlone() {
		// A group's first constant may give the others their type.
		g.raise(first, declared, 0)
	}
	return g.raise(host, level, 0)
}

// mention names an entity, or gives its signature, in a comment of its owner.
func (g *page) mention(e *code.Entity, level detail) bool {
	before := g.mentions[e]
	if before >= level || e.Is(code.Anonymous) && level == named {
		return before >= level
	}
	var host *part
	for owner := g.Graph.Owner(e); host == nil; owner = owner.Enclosing() {
		if owner == nil {
			owner = e.File.Module()
		}
		if host, _ = g.locate(owner); host != nil && host.parent.isWhole() {
			host = nil
		}
	}
	cost := g.tokens.Count(", " + e.Name)
	if level == declared {
		cost = g.tokens.Count(host.comment("  ", Omission+" "+e.Signature))
	} else if len(host.listed) == 0 {
		cost += 3
	}
	listed := host.listed
	return g.raise(host, declared, cost) && g.buy(cost, func() {
		if g.mentions[e] = level; before == omitted {
			host.listed = append(host.listed, e)
		}
	}, func() { g.mentions[e], host.listed = before, listed })
}

// need notes an import that the target's file lacks, under the file whose code calls for it.
func (g *page) need(file *code.File, line string) {
	isThere := func(s *sheet) bool { return slices.Contains(s.needs, line) }
	if s := g.sheet(file); line != "" && !slices.ContainsFunc(g.order, isThere) {
		// Code without its import would mislead, so the line may go beyond its share.
		limit, dearest := g.limit, g.dearest
		g.limit, g.dearest = g.Budget, g.Budget
		g.buy(g.tokens.Count(needLine(line)), func() { s.needs = append(s.needs, line) }, func() { s.needs = s.needs[:len(s.needs)-1] })
		g.limit, g.dearest = limit, dearest
	}
}

// showNoted shows a function below a comment that says why it is there.
func (g *page) showNoted(e *code.Entity, level detail, note string) bool {
	p := g.sheet(e.File).parts[e.Index]
	if p == nil || level == declared && p.isWhole() {
		return false
	}
	before := p.note
	p.note = cmp.Or(before, lang.OneLine(note))
	if !g.show(e, level) {
		p.note = before
		return false
	}
	return true
}
