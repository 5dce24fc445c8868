// Package prompt writes a task and the code for it as Markdown within a token budget. Each file
// appears once, abridged so that it stays valid in its language; see docs/prompt.md.
package prompt

import (
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text"
	"featlens/internal/text/cl100k"
)

// MinBudget leaves room for the task and a few signatures.
const MinBudget = 50

// Item is an entity to reuse.
type Item struct {
	Entity *code.Entity
	// Chance is that of its being used, and Weak is set if that is too low to count on.
	Chance float32
	Weak   bool
}

// Input is what a prompt is made of.
type Input struct {
	// View and Graph have the target masked, unless IsEdit is set. No code comes from anywhere else.
	View  *index.View
	Graph *graph.Graph
	// Groundwork is what LayGroundwork gives.
	Groundwork Groundwork
	// Target is nil for a task with no place.
	Target      *code.Entity
	Requirement string
	// ExportPrefix is what the request put before the target's name, such as "module.exports.".
	ExportPrefix string
	// IsEdit asks for a change to the target's real body. IsInTests is set if it stands in test code.
	IsEdit, IsInTests bool
	// Notes are sentences about the target, for whoever named it.
	Notes []string
	// Imports are those of the target's file that may be shown, and Import returns the line that
	// it needs beyond them in order to name an entity.
	Imports []code.Import
	Import  func(*code.Entity) string
	// Items are best first, and so is Pool, which is all that was ranked.
	Items          []Item
	Edges          []graph.Edge
	Pool, Examples []*code.Entity
	// Base and Siblings are the likely base of the target's class, if that is new, and the classes like it.
	Base     *code.Entity
	Siblings []*code.Entity
	// IsBaseline shows the items and nothing around them.
	IsBaseline bool
	// FileIsOpen leaves out the target's file, but for the headers of the target and the items.
	FileIsOpen bool
	Budget     int
}

// Prompt is a task and its code, within the budget.
type Prompt struct {
	Text   string
	Tokens int
	// ShowsWholeCode is set if Text has all of an edit's present code.
	ShowsWholeCode bool
}

// page is a prompt while its content is being chosen.
type page struct {
	Input
	// task starts the prompt, and ends with present, which is an edit's code.
	task, present string
	sheets        map[*code.File]*sheet
	// readAhead has those that another core may have made.
	readAhead map[*code.File]func() *sheet
	// order has the sheets as they were first asked for.
	order                                  []*sheet
	mentions                               map[*code.Entity]detail
	overloaded                             map[*code.Entity][]*code.Entity
	labels                                 map[*code.Entity]string
	hasRanking, hasRelations, hasNoCallers bool
	// similar are the examples whose code is shown.
	similar []*code.Entity
	// callers and tests are the target's, and wiring the users of a class like its new one. calls has the sites of those listed.
	callers, tests, wiring users
	calls                  map[graph.Edge]*site

	analyzer *text.Analyzer
	tokens   cl100k.Counter
	// used estimates the tokens so far. They may grow up to limit, by at most dearest at a time.
	used, limit, dearest int
	// spare is what the present code leaves of the budget, and each step's share is a part of it.
	spare     int
	purchases []purchase
}

func newPage(input Input) *page {
	return &page{
		Input: input, sheets: map[*code.File]*sheet{}, readAhead: map[*code.File]func() *sheet{}, mentions: map[*code.Entity]detail{},
		overloaded: map[*code.Entity][]*code.Entity{}, calls: map[graph.Edge]*site{},
		analyzer: text.NewAnalyzer(), tokens: cl100k.Counter{}, spare: input.Budget,
		callers: input.Groundwork.callers, tests: input.Groundwork.tests,
	}
}

// Render writes the prompt.
func Render(input Input) Prompt {
	g := newPage(input)
	if work := input.Groundwork; work.home != nil {
		g.readAhead[work.home.file], g.tokens = func() *sheet { return work.home }, work.tokens
	}
	defer g.startReading()()
	g.labels = g.tellApart()
	showsWholeCode := g.writeTask()
	g.used = g.tokens.Count(g.task + reuseHeading)
	g.choose()
	// The costs were estimates, so the last additions may have to go.
	for {
		rendered := g.writeAll()
		tokens := g.tokens.Count(rendered)
		if tokens <= g.Budget {
			return Prompt{rendered, tokens, showsWholeCode}
		}
		if len(g.purchases) == 0 {
			rendered = Fit(g.headline(), g.Budget)
			return Prompt{rendered, Tokens(rendered), false}
		}
		for ; tokens > g.Budget && len(g.purchases) > 0; g.purchases = g.purchases[:len(g.purchases)-1] {
			last := g.purchases[len(g.purchases)-1]
			last.undo()
			tokens -= last.cost
		}
	}
}

// Members returns the types or modules, with all that the target may use of them, as far as the budget allows.
func Members(input Input, owners []*code.Entity) string {
	g := newPage(input)
	g.allow(100, g.Budget)
	g.showAll(slices.DeleteFunc(slices.Clone(owners), func(e *code.Entity) bool { return e.Kind == code.Module }), declared)
	g.showAll(g.membersOf(owners), named, declared)
	var out strings.Builder
	for _, s := range g.order {
		out.WriteString(g.writeSheet(s))
	}
	return out.String()
}

const reuseHeading = "\n# Code to reuse\n"

func (g *page) writeAll() string {
	var home, others strings.Builder
	if g.hasRanking {
		others.WriteString(g.writeRanking())
	}
	for _, s := range g.order {
		if g.Target != nil && s.file == g.Target.File {
			home.WriteString(g.writeSheet(s))
		} else {
			others.WriteString(g.writeSheet(s))
		}
	}
	if others.Len() > 0 {
		home.WriteString(reuseHeading + others.String())
	}
	if g.hasNoCallers {
		home.WriteString(noCallers)
	}
	home.WriteString(g.writeUsers(g.callers) + g.writeUsers(g.tests) + g.writeUsers(g.wiring))
	if len(g.similar) > 0 {
		home.WriteString("\n# Similar functions\n\n")
	}
	for _, e := range g.similar {
		home.WriteString(g.writeSimilar(e))
	}
	if g.hasRelations {
		home.WriteString(g.writeRelations())
	}
	return g.task + home.String()
}

func (g *page) heading(s *sheet) string {
	if g.Target != nil && s.file == g.Target.File {
		return "\n## " + Inline(s.file.Path) + " (the target's file)\n"
	}
	return "\n## " + Inline(s.file.Path) + "\n"
}

func needLine(line string) string { return "Needs " + Inline(line) + "\n" }

func (g *page) writeSheet(s *sheet) string {
	if !isShown(s.parts[0]) && s.imports == "" {
		return ""
	}
	written := g.heading(s)
	if len(s.needs) > 0 {
		written += "\n"
	}
	for _, line := range s.needs {
		written += needLine(line)
	}
	var paragraphs []string
	for _, paragraph := range []string{s.file.Module().Signature, s.imports, s.mocks, g.write(s.parts[0])} {
		if paragraph != "" {
			paragraphs = append(paragraphs, strings.TrimRight(paragraph, "\n"))
		}
	}
	if len(paragraphs) == 0 {
		return written
	}
	return written + "\n" + Fenced(g.View.Snapshot().Fence(s.file.Path), text.Printable(strings.Join(paragraphs, "\n\n")))
}

// writeRanking says which of the code that is shown was ranked best.
func (g *page) writeRanking() (written string) {
	var likely, unlikely []string
	for _, item := range g.Items {
		if item.Weak {
			unlikely = append(unlikely, g.label(item.Entity))
		} else {
			likely = append(likely, g.label(item.Entity))
		}
	}
	if len(likely) > 0 {
		written = "\nBest first: " + strings.Join(likely, ", ") + ".\n"
	} else if !g.IsBaseline {
		written = "\nNothing in the repository fits this task well.\n"
	}
	if len(unlikely) > 0 {
		written += "\nUnlikely to be needed: " + strings.Join(unlikely, ", ") + ".\n"
	}
	return written
}

// writeSimilar points to an example, whose code stands in its file.
func (g *page) writeSimilar(e *code.Entity) string {
	return "- " + g.label(e) + ", above in " + Inline(Safe(e.File.Path)) + "\n"
}

// writeRelations leaves out containment, which the layout shows.
func (g *page) writeRelations() string {
	var out strings.Builder
	var previous graph.Edge
	for _, edge := range g.Edges {
		switch {
		case edge.Relation == code.Contains:
			continue
		case edge.From != previous.From:
			fmt.Fprintf(&out, "\n- %s %s", g.label(edge.From), edge.Relation)
		case edge.Relation != previous.Relation:
			fmt.Fprintf(&out, "; %s", edge.Relation)
		default:
			out.WriteString(",")
		}
		out.WriteString(" " + g.label(edge.To))
		previous = edge
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n# Relations\n" + out.String() + "\n"
}
