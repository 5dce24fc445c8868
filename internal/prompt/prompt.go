// Package prompt writes a reasoning graph as Markdown within a token budget.
package prompt

import (
	"fmt"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text"
)

// MinBudget leaves room for the task and a few signatures.
const MinBudget = 50

// Item is an entity to reuse.
type Item struct {
	Entity *code.Entity
	// Import is the line that the target's file lacks, if any.
	Import string
}

// Input is what a prompt is made of.
type Input struct {
	View  *index.View
	Graph *graph.Graph
	// Target is nil for a task with no place.
	Target      *code.Entity
	Requirement string
	// Items are best first.
	Items    []Item
	Edges    []graph.Edge
	Examples []*code.Entity
	Budget   int
}

// A longer body or value is shown only by its signature, to leave room for other entities.
const (
	maxBodyLines  = 40
	maxValueLines = 8
	// topBodies are shown before the examples, and the others after.
	topBodies = 5
)

// detail is how much of an entity is shown.
type detail uint8

const (
	omitted detail = iota
	brief          // the signature and the first sentence of its documentation
	full           // the source, or a class's outline
)

// page is a prompt while its content is being chosen.
type page struct {
	Input
	task      string
	details   map[*code.Entity]detail
	relations bool
	examples  []*code.Entity

	pieces map[piece]string
	tokens map[string]int
}

// Render returns the prompt and its number of tokens, which is within the budget.
func Render(input Input) (string, int) {
	p := &page{Input: input, pieces: map[piece]string{}, tokens: map[string]int{}}
	p.task = p.writeTask()
	// Lines are counted one by one, which is nearly exact; the whole is then checked.
	for allowance := p.Budget; allowance > 0; {
		p.fill(allowance)
		rendered := p.write()
		tokens := Tokens(rendered)
		if tokens <= p.Budget {
			return rendered, tokens
		}
		if len(p.details) == 0 {
			break
		}
		allowance -= tokens - p.Budget
	}
	rendered := Fit(p.headline(), p.Budget)
	return rendered, Tokens(rendered)
}

// fill adds content in order of worth, passing over what doesn't fit.
func (p *page) fill(allowance int) {
	p.details, p.relations, p.examples = map[*code.Entity]detail{}, false, nil
	used := p.estimate(p.task)
	fits := func(cost int) bool {
		if used+cost > allowance {
			return false
		}
		used += cost
		return true
	}
	headed := map[string]bool{}
	for _, item := range p.Items {
		var headings []string
		cost := p.estimate(p.piece(item.Entity, brief))
		for _, heading := range p.headings(item) {
			if !headed[heading] {
				headings, cost = append(headings, heading), cost+p.estimate(heading)
			}
		}
		if fits(cost) {
			p.details[item.Entity] = brief
			for _, heading := range headings {
				headed[heading] = true
			}
		}
	}
	p.relations = fits(p.estimate(p.writeRelations()))
	enlarge := func(items []Item) {
		for _, item := range items {
			if e := item.Entity; p.details[e] == brief && fits(p.estimate(p.piece(e, full))-p.estimate(p.piece(e, brief))) {
				p.details[e] = full
			}
		}
	}
	enlarge(p.Items[:min(topBodies, len(p.Items))])
	for _, example := range p.Examples {
		if fits(p.estimate(examplesHeading + p.writeExample(example))) {
			p.examples = append(p.examples, example)
		}
	}
	enlarge(p.Items)
}

func (p *page) estimate(s string) int {
	total := 0
	for line := range strings.Lines(s) {
		count, known := p.tokens[line]
		if !known {
			count = Tokens(line)
			p.tokens[line] = count
		}
		total += count
	}
	return total
}

const (
	reuseHeading    = "\n# Code to reuse\n"
	examplesHeading = "\n# Similar functions\n"
)

func (p *page) write() string {
	var out strings.Builder
	out.WriteString(p.task)
	if len(p.details) > 0 {
		out.WriteString(reuseHeading)
		out.WriteString(p.writeFiles())
	}
	if p.relations {
		out.WriteString(p.writeRelations())
	}
	if len(p.examples) > 0 {
		out.WriteString(examplesHeading)
	}
	for _, example := range p.examples {
		out.WriteString(p.writeExample(example))
	}
	return out.String()
}

// headline says what to write, and where.
func (p *page) headline() string {
	target := p.Target
	if target == nil {
		return "# Task\n\nWrite a new function in this repository.\n"
	}
	what := "a new function"
	if target.Name != "" {
		what = Inline(target.LocalName())
	} else if owner := p.Graph.Owner(target); owner != nil && owner.Kind.IsType() {
		what = "a new method of " + Inline(owner.LocalName())
	}
	where := target.File.Path
	if target.Signature != "" {
		where = fmt.Sprintf("%s:%d", where, target.Line)
	}
	return fmt.Sprintf("# Task\n\nWrite %s in %s.\n", what, Inline(where))
}

func (p *page) writeTask() string {
	task := p.headline()
	if p.Target != nil && p.Target.Signature != "" {
		task += "\n" + Fenced(p.fence(p.Target), Fit(Safe(p.Target.Signature), p.Budget/4))
	}
	// A long requirement must leave room for the answer, and whoever asked has all of it.
	if requirement := Fit(text.Printable(strings.TrimSpace(p.Requirement)), (p.Budget-Tokens(task))/3); requirement != "" {
		task += "\nRequirement:\n\n" + Fenced("text", requirement)
	}
	return task
}

func (p *page) fence(e *code.Entity) string { return p.View.Snapshot().Fence(e.File.Path) }

func (p *page) writeExample(e *code.Entity) string {
	return fmt.Sprintf("\n## %s in %s\n\n%s", Inline(e.LocalName()), Inline(e.File.Path), Fenced(p.fence(e), dedent(p.source(e))))
}

// writeRelations leaves out containment, which the layout shows.
func (p *page) writeRelations() string {
	var out strings.Builder
	var previous graph.Edge
	label := func(e *code.Entity) string {
		if e.Kind == code.Module {
			return Inline(p.Graph.Name(e))
		}
		return Inline(e.LocalName())
	}
	for _, edge := range p.Edges {
		switch {
		case edge.Relation == code.Contains || p.details[edge.From] == omitted || p.details[edge.To] == omitted:
			continue
		case edge.From != previous.From:
			fmt.Fprintf(&out, "\n- %s %s", label(edge.From), edge.Relation)
		case edge.Relation != previous.Relation:
			fmt.Fprintf(&out, "; %s", edge.Relation)
		default:
			out.WriteString(",")
		}
		out.WriteString(" " + label(edge.To))
		previous = edge
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n# Relations\n" + out.String() + "\n"
}
