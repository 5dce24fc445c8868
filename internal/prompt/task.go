package prompt

import (
	"fmt"
	"strings"

	"featlens/internal/text"
)

// writeTask sets the start of the prompt, and reports whether that has all of an edit's present code.
func (g *page) writeTask() (showsWholeCode bool) {
	const lead = "\nRequirement:\n\n"
	g.task = g.headline()
	for _, note := range g.Notes {
		g.addToTask("\nNote: " + Safe(note) + "\n")
	}
	if g.Target != nil {
		g.addToTask(g.describeNewOwner())
	}
	// A long requirement must leave room for the answer, and whoever asked has all of it.
	room := g.Budget - Tokens(g.task)
	requirement := func(most int) string {
		if fitted := Fit(text.Printable(strings.TrimSpace(g.Requirement)), most); fitted != "" {
			return lead + Fenced("text", fitted)
		}
		return ""
	}
	most := room / 3
	if g.IsEdit && !g.FileIsOpen {
		// The present code has first claim, but for the requirement's start. Where they meet, a few tokens may be added.
		const seams = 4
		g.present, showsWholeCode = g.presentCode(room - Tokens(requirement(room/8)) - seams)
		cost := Tokens(g.present)
		g.spare -= cost
		most = max(room/8, min(most, room-cost-Tokens(lead+Fenced("text", ""))-2*seams))
	}
	g.task += requirement(most) + g.present
	return showsWholeCode
}

// addToTask adds a remark unless it would crowd out the requirement.
func (g *page) addToTask(remark string) {
	if remark != "" && Tokens(g.task+remark) <= g.Budget*2/3 {
		g.task += remark
	}
}

// headline says what to write, and where.
func (g *page) headline() string {
	target := g.Target
	if target == nil {
		return "# Task\n\nWrite a new function in this repository.\n"
	}
	what := "a new function"
	switch owner := g.Graph.Owner(target); {
	case target.Name != "":
		what = Inline(Safe(g.ExportPrefix + target.LocalName()))
	case g.writesTest() && owner != nil && owner.Kind.IsType():
		what = "a new test within " + g.label(owner)
	case g.writesTest():
		what = "a new test"
	case owner != nil && owner.Kind.IsType():
		what = "a new method of " + g.label(owner)
	}
	where := target.File.Path
	if target.Signature != "" {
		where = fmt.Sprintf("%s:%d", where, target.Line)
	}
	if g.IsEdit {
		return fmt.Sprintf("# Task\n\nChange the existing %s in %s. Keep what the requirement doesn't ask to change.\n", what, Inline(where))
	}
	return fmt.Sprintf("# Task\n\nWrite %s in %s.\n", what, Inline(where))
}
