package browse

import (
	"strings"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/prompt"
	"featlens/internal/text"
)

// maxExcerptLineBytes cuts lines that are data and not code.
const maxExcerptLineBytes = 300

// Excerpt is an entity with its source, in which secrets are hidden.
type Excerpt struct {
	answer.Entity
	// Label is the name within its file, or a module's own.
	Label string `json:"label"`
	// Fence is the language's name in Markdown.
	Fence string `json:"fence"`
	// Source starts at FirstLine, which may hold a decorator or a doc comment.
	Source    string `json:"source"`
	FirstLine int    `json:"first_line"`
}

// excerpter takes source from a view, so it never sees what the view masks.
type excerpter struct {
	view  *index.View
	graph *graph.Graph
	lines map[*code.File][]string
}

func newExcerpter(view *index.View, g *graph.Graph) *excerpter {
	return &excerpter{view, g, map[*code.File][]string{}}
}

// excerpt returns the entity with its source up to and including a line.
func (x *excerpter) excerpt(e *code.Entity, last int32) Excerpt {
	path := e.File.Path
	return Excerpt{answer.NewEntity(x.graph, e), answer.Label(e), x.view.Language(path).Fence(path), x.source(e, last), int(e.Start)}
}

func (x *excerpter) source(e *code.Entity, last int32) string {
	lines, known := x.lines[e.File]
	if !known {
		lines = strings.Split(string(x.view.Text(e.File.Path)), "\n")
		x.lines[e.File] = lines
	}
	var shown []string
	from := max(e.Start, 1)
	showUpTo := func(line int32) {
		if line = min(line, last, int32(len(lines))); line < from {
			return
		}
		for safe := range strings.SplitSeq(prompt.Safe(strings.Join(lines[from-1:line], "\n")), "\n") {
			shown = append(shown, text.Clip(strings.TrimRight(safe, " \t"), maxExcerptLineBytes))
		}
		from = line + 1
	}
	if isContainer(e) {
		// A stray quote in one definition must not keep the next one's secrets from being seen.
		for _, inner := range e.File.Entities[e.Index+1:] {
			if inner.Kind != code.Attribute || inner.Parent == e.Index {
				showUpTo(inner.Start - 1)
			}
		}
	}
	showUpTo(last)
	return strings.TrimRight(strings.Join(shown, "\n"), "\n")
}

func isContainer(e *code.Entity) bool { return e.Kind.IsType() || e.Kind == code.Module }

// members returns what a type or a module declares, in order of appearance.
func members(g *graph.Graph, e *code.Entity) []answer.Entity {
	if !isContainer(e) {
		return nil
	}
	own := e.Children()
	if e.Kind.IsType() {
		own = g.Members(e)
	}
	var entities []answer.Entity
	for _, member := range own {
		entities = append(entities, answer.NewEntity(g, member))
	}
	return entities
}
