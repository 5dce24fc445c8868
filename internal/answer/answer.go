// Package answer says what a function should reuse, from a snapshot of the index:
// it locates the target, masks it, ranks the code around it and writes the prompt.
// For does all of that, and the benchmarks compose its steps in other ways.
package answer

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/parallel"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
	"featlens/internal/text"
)

// Answer is what "featlens context --format json" prints.
type Answer struct {
	// Target is null for a task with no place.
	Target    *Target    `json:"target"`
	Mode      Mode       `json:"mode"`
	Features  []Feature  `json:"features"`
	Entities  []Ranked   `json:"entities"`
	Relations []Relation `json:"relations"`
	// Usage is nil until AddUsage has run, and then but for an edit.
	*Usage
	// Notes point to what a new name may have been meant for. The Context has them too.
	Notes   []string `json:"notes"`
	Context string   `json:"context"`
	Tokens  int      `json:"tokens"`
	// ShowsWholeCode is set if the Context has all of an edit's present code. A function
	// that a model wrote without it must not replace the real one.
	ShowsWholeCode bool `json:"-"`

	// Question and Result are how the answer came about.
	*Question `json:"-"`
	Result    *retrieve.Result `json:"-"`
}

// Target is where the function goes.
type Target struct {
	// Name is that of the class or the module for a function that has none yet.
	Name      string `json:"name"`
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	Exists    bool   `json:"exists"`
}

// Feature is a few functions that do one thing together.
type Feature struct {
	ID          string `json:"id"`
	Description string `json:"description"`
}

// Entity is a definition.
type Entity struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Signature string `json:"signature"`
}

// Ranked is an entity to reuse.
type Ranked struct {
	Entity
	Score  float64  `json:"score"`
	Weak   bool     `json:"weak"`
	Import string   `json:"import"`
	Why    []string `json:"why"`
}

// Relation joins two entities by name.
type Relation struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
}

// NewEntity returns an entity as answers give it.
func NewEntity(g *graph.Graph, e *code.Entity) Entity {
	return Entity{g.Name(e), e.Kind.String(), e.File.Path, int(e.Line), int(e.End), prompt.Safe(e.Signature)}
}

// NothingFits reports whether there are entities, and all of them are weak.
func (a *Answer) NothingFits() bool { return len(a.Entities) > 0 && a.Entities[0].Weak }

// Label returns an entity's name within its file, or a module's own.
func Label(e *code.Entity) string {
	if e.Kind == code.Module {
		return e.Name
	}
	return e.LocalName()
}

// For answers a request from a snapshot.
func For(ctx context.Context, snapshot *index.Snapshot, request Request) (*Answer, error) {
	q, err := NewQuestion(snapshot, request)
	if err == nil {
		err = q.Mask(ctx)
	}
	if err != nil {
		return nil, err
	}
	q.startGroundwork()
	result, err := q.Ranker().Retrieve(ctx, q.View, q.Graph, q.Task())
	if err != nil {
		return nil, err
	}
	return q.Render(result, q.MissingImport)
}

// startGroundwork starts on the part of the prompt that doesn't depend on the ranking, with views of its own.
func (q *Question) startGroundwork() {
	input := q.promptInput(q.View.Fork())
	input.Graph = graph.New(input.View)
	withTests := q.whole.Fork()
	q.groundwork = parallel.Ahead(func() prompt.Groundwork { return prompt.LayGroundwork(input, withTests) })
}

// promptInput returns what a prompt knows of the task.
func (q *Question) promptInput(view *index.View) prompt.Input {
	return prompt.Input{
		View: view, Target: q.Masked, Requirement: q.Request.Requirement, IsEdit: q.Mode == Edit, IsInTests: q.IsInTests(),
		IsBaseline: q.Request.Method != retrieve.Default, FileIsOpen: q.Request.FileIsOpen, Budget: q.Request.Budget,
	}
}

// Render writes a ranking as an answer, with each entity's import line.
func (q *Question) Render(result *retrieve.Result, importLine func(*code.Entity) string) (*Answer, error) {
	a := &Answer{
		Question: q, Result: result, Mode: q.Mode,
		Features: []Feature{}, Entities: []Ranked{}, Relations: []Relation{}, Notes: []string{},
	}
	if named := q.Masked; named != nil {
		a.Notes = append(a.Notes, q.Place.Notes...)
		if named.Name == "" {
			named = cmp.Or(q.Graph.Owner(named), named.File.Module())
		}
		a.Target = &Target{q.Graph.Name(named), q.Masked.File.Path, int(q.Masked.Line), q.Place.Function != nil}
	}
	for _, f := range result.Features {
		a.Features = append(a.Features, Feature{f.ID, text.Printable(f.Description)})
	}
	var items []prompt.Item
	for _, pick := range result.Picks {
		line := importLine(pick.Entity)
		items = append(items, prompt.Item{Entity: pick.Entity, Chance: pick.Score, Weak: pick.Weak})
		score := math.Round(1e3*float64(pick.Score)) / 1e3
		// A reason may quote a commit's subject, which anyone could have written.
		why := make([]string, len(pick.Why))
		for i, reason := range pick.Why {
			why[i] = text.Printable(reason)
		}
		a.Entities = append(a.Entities, Ranked{NewEntity(q.Graph, pick.Entity), score, pick.Weak, line, why})
	}
	for _, edge := range result.Edges {
		a.Relations = append(a.Relations, Relation{q.Graph.Name(edge.From), q.Graph.Name(edge.To), edge.Relation.String()})
	}
	input := q.promptInput(q.View)
	input.Graph, input.Notes, input.Items, input.Edges, input.Pool = q.Graph, a.Notes, items, result.Edges, result.Pool
	input.Examples, input.Base, input.Siblings = result.Examples, result.Base, result.Siblings
	input.Imports, input.Import = q.promptImports(importLine)
	if q.Place != nil {
		input.ExportPrefix = q.Place.ExportPrefix
	}
	if q.groundwork == nil {
		q.startGroundwork()
	}
	input.Groundwork, q.groundwork = q.groundwork(), nil
	written := prompt.Render(input)
	a.Context, a.Tokens, a.ShowsWholeCode = written.Text, written.Tokens, written.ShowsWholeCode
	return a, cmp.Or(q.View.Err(), q.whole.Err(), input.Groundwork.Err)
}

// promptImports returns the imports that a prompt shows, and a function for the lines that they lack. Where a real
// body is hidden, so are the imports that no other code uses, and the prompt must not betray them by asking for fewer.
func (q *Question) promptImports(importLine func(*code.Entity) string) ([]code.Import, func(*code.Entity) string) {
	if q.Masked == nil {
		return nil, importLine
	}
	if function := q.Place.Function; function == nil || q.Mode == Edit || function.Is(code.Stub) && !q.IsBlanked {
		return q.Place.File.Imports, importLine
	}
	// The masked facts still have their wildcards, since only a linker can tell whether those are used.
	file, bare := q.Masked.File, code.NewBuilder(q.Masked.File.Path, nil).File
	bare.Package, bare.Imports = file.Package, slices.DeleteFunc(slices.Clone(file.Imports), func(imported code.Import) bool {
		return imported.Name == "*" && !slices.ContainsFunc(q.Graph.Imports(file), func(used *code.Entity) bool {
			return used == q.Graph.Linker(file).Binds(file, imported) || q.Graph.Name(used) == imported.Module+"."+used.Name
		})
	})
	return bare.Imports, func(e *code.Entity) string {
		if line := q.MaskedImport(e); line != "" || e.File == file || len(bare.Imports) == len(file.Imports) {
			return line
		}
		return q.Graph.Linker(e.File).Import(bare, e)
	}
}

// MissingImport returns the line that the target's real file lacks in order to name e.
func (q *Question) MissingImport(e *code.Entity) string {
	if q.Masked == nil || q.Place.IsNew || e.File == q.Masked.File {
		return q.MaskedImport(e)
	}
	return q.wholeGraph.Linker(e.File).Import(q.Place.File, e)
}

// MaskedImport returns the line that the masked file lacks in order to name e.
// With no target, it is what a new file of e's project would lack.
func (q *Question) MaskedImport(e *code.Entity) string {
	switch {
	case q.Masked == nil:
		return q.Graph.Linker(e.File).Import(code.NewBuilder(lang.NoPlace+path.Ext(e.File.Path), nil).File, e)
	case e.File == q.Masked.File:
		return ""
	}
	return q.Graph.Linker(e.File).Import(q.Masked.File, e)
}
