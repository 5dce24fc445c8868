package eval

import (
	"context"
	"fmt"
	"slices"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/eval/jsonl"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text"
)

// IsDocumented leaves out comments such as "Constructor." and "{@inheritDoc}".
func IsDocumented(doc string) bool {
	const minWords = 4
	return text.CountWords(text.Summary(doc)) >= minWords
}

// Mining turns a repository into a benchmark: a documented function's doc is the
// requirement, and what its body refers to is the answer.
type Mining struct {
	// References names a file of a compiler's references to use as the answers.
	References string
	// Limit is the size of a fixed sample; zero means all.
	Limit int
	// Undocumented takes functions without a doc too, for a caller that writes
	// their requirements.
	Undocumented bool
}

// Mine returns the repository's tasks in the order of its files.
func (mining Mining) Mine(ctx context.Context, snapshot *index.Snapshot) ([]Task, error) {
	view := snapshot.View(index.Scope{})
	g := graph.New(view)
	dependenciesOf := func(function *code.Entity) []Dependency { return Resolved(g, function) }
	if mining.References != "" {
		var err error
		if dependenciesOf, err = compiled(view, g, mining.References); err != nil {
			return nil, err
		}
	}
	var tasks []Task
	for _, path := range slices.DeleteFunc(snapshot.Paths(), func(path string) bool { return !view.InScope(path) }) {
		for _, e := range view.File(path).Entities {
			isDocumented := IsDocumented(e.Doc)
			// A target is given by its line, so a function must have one to itself.
			if !e.Kind.Callable() || e.Is(code.Stub|code.Test) || !isDocumented && !mining.Undocumented || e.File.CallableAt(int(e.Line)) != e {
				continue
			}
			// A nested function's answer is part of the outer one's, and would count twice.
			if dependencies := dependenciesOf(e); len(dependencies) > 0 && !e.IsNested() {
				tasks = append(tasks, Task{
					Name: g.Name(e), Path: path, Line: int(e.Line), Requirement: text.Clip(e.Doc, answer.MaxRequirement/2),
					Dependencies: dependencies, IsMethod: e.Kind != code.Function,
				})
			}
		}
	}
	return Sample(tasks, mining.Limit), view.Err()
}

// Resolved returns the existing definitions that a function's body refers to.
func Resolved(g *graph.Graph, function *code.Entity) []Dependency {
	var dependencies []Dependency
	for _, link := range g.Uses(function) {
		if !link.To.Is(code.Hidden) && link.Relation != code.Declares {
			dependencies = addDependency(dependencies, g, function, link.To)
		}
	}
	return dependencies
}

// addDependency leaves out the function itself, its overloads, and what it
// introduces, none of which is there to be reused.
func addDependency(dependencies []Dependency, g *graph.Graph, function, used *code.Entity) []Dependency {
	dependency := Dependency{g.Name(used), CrossFile}
	if used.File == function.File {
		dependency.Scope = IntraFile
		if owner := g.Owner(used); owner != nil && owner.Kind.IsType() && owner == g.Owner(function) {
			dependency.Scope = IntraClass
		}
	}
	isOwn := used.File == function.File && function.Start <= used.Line && used.Line <= function.End
	isListed := slices.ContainsFunc(dependencies, func(d Dependency) bool { return d.Name == dependency.Name })
	if isOwn || isListed || dependency.Name == g.Name(function) {
		return dependencies
	}
	return append(dependencies, dependency)
}

// compiled returns the answers in a file of a compiler's references. One that
// featlens has no entity for stays in the answer, and can't be found.
func compiled(view *index.View, g *graph.Graph, path string) (func(*code.Entity) []Dependency, error) {
	lines, err := jsonl.Read[code.References](path)
	if err != nil {
		return nil, fmt.Errorf("reading the references: %w", err)
	}
	uses := make(map[code.Location][]code.Location, len(lines))
	for _, line := range lines {
		uses[line.Location] = line.Uses
	}
	return func(function *code.Entity) (dependencies []Dependency) {
		for _, place := range uses[code.Location{Path: function.File.Path, Line: function.Line, Name: function.Name}] {
			if used := view.File(place.Path).At(place); used != nil {
				dependencies = addDependency(dependencies, g, function, used)
				continue
			}
			unknown := Dependency{fmt.Sprintf("%s:%d %s", place.Path, place.Line, place.Name), CrossFile}
			if place.Path == function.File.Path {
				unknown.Scope = IntraFile
			}
			dependencies = append(dependencies, unknown)
		}
		return dependencies
	}, nil
}
