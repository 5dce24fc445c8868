package prompt

import (
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/text"
)

// How many callers and tests an edit's prompt may name.
const mostCallers, mostTests = 8, 5

const noCallers = "\n# Callers\n\nNone was found.\n"

// presentCode returns an edit's target as it stands in its file, within so many tokens.
func (g *page) presentCode(budget int) (written string, isWhole bool) {
	const lead = "\nIts present code:\n\n"
	p, fence := g.targetPart(), g.View.Snapshot().Fence(g.Target.File.Path)
	if p == nil {
		return "", false
	}
	source := text.Printable(p.marginAt(p.Start) + p.cut(p.Start, p.End))
	if whole := lead + Fenced(fence, source); Fit(whole, budget) == whole {
		return whole, true
	}
	// What is cut anyway should leave room for the rest of the prompt.
	lines := strings.Count(source, "\n") + 1
	apology := func(shown int) string {
		return fmt.Sprintf("\nIts present code doesn't fit the budget: %d of its %d lines are left out.\n", lines-shown, lines)
	}
	head := Fit(source, budget*2/3-Tokens(apology(0)+Fenced(fence, "")))
	if head = head[:strings.LastIndexByte(head, '\n')+1]; head == "" {
		return apology(0), false
	}
	return apology(strings.Count(head, "\n")) + "\n" + Fenced(fence, head), false
}

// isInPresentCode reports whether the entity's text is part of an edit's target, which stands apart from its file.
func (g *page) isInPresentCode(e *code.Entity) bool {
	return g.IsEdit && e != g.Target && e.File == g.Target.File && e.Whole.End > 0 && g.Target.Whole.Contains(e.Whole)
}

// showTies shows what a change must stay in step with, and returns the entities among that.
func (g *page) showTies() []*code.Entity {
	used := g.usedBy(g.Target)
	g.allow(25, g.Budget/12)
	g.showAll(used, declared)
	g.showAll(used, named)

	g.allow(12, g.Budget)
	g.listUsers(&g.callers, "Callers")
	if len(g.callers.edges) == 0 && !g.callers.isPartial && !g.writesTest() && !g.Target.Is(code.Anonymous) {
		g.buy(g.tokens.Count(noCallers), func() { g.hasNoCallers = true }, func() { g.hasNoCallers = false })
	}

	g.allow(10, g.Budget/12)
	bases, heirs := g.Graph.Overrides(g.Target), g.Graph.OverriddenBy(g.Target)
	for _, e := range slices.Concat(bases, heirs) {
		note := "Overrides the target:"
		if slices.Contains(bases, e) {
			note = "The target overrides this:"
		}
		if !g.isLeftOut(e) {
			g.showNoted(e, summarised, note)
		}
	}

	if !g.IsInTests {
		g.allow(7, g.Budget)
		g.listUsers(&g.tests, "Tests")
	}
	return slices.Concat(bases, used, heirs)
}

// usedBy returns the definitions that any of the entities refers to, each once.
func (g *page) usedBy(entities ...*code.Entity) (used []*code.Entity) {
	for _, e := range entities {
		for _, link := range g.Graph.Uses(e) {
			if link.To.Kind != code.Module && !slices.Contains(used, link.To) {
				used = append(used, link.To)
			}
		}
	}
	return used
}
