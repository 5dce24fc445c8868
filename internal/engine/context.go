package engine

import (
	"cmp"
	"context"
	"math"
	"path"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
	"featlens/internal/text"
)

// The defaults and the limits of a request.
const (
	DefaultLimit  = 15
	MaxLimit      = 200
	DefaultBudget = 4000
	MaxBudget     = 1_000_000
	// MaxRequirement is in bytes.
	MaxRequirement = 256 << 10
)

// Request asks what a function should reuse.
type Request struct {
	// Target is path, path:line, path::Class.method, or empty for no place.
	Target string
	// Requirement is empty to use the target's documentation.
	Requirement string
	// Limit, Budget and Method are zero for their defaults.
	Limit, Budget int
	Method        retrieve.Method

	Benchmark
}

// Benchmark holds the parts of a request that only measuring and training need.
type Benchmark struct {
	retrieve.Tuning
	Disguise Disguise
	// MaskImports gives import lines for the masked file and not the real one, in
	// which a missing line would tell a model what the real body uses.
	MaskImports bool
	// WithoutPrompt stops at the ranking.
	WithoutPrompt bool
}

// Answer is what "featlens context --format json" prints.
type Answer struct {
	// Target is null for a task with no place.
	Target    *Target    `json:"target"`
	Features  []Feature  `json:"features"`
	Entities  []Ranked   `json:"entities"`
	Relations []Relation `json:"relations"`
	Context   string     `json:"context"`
	Tokens    int        `json:"tokens"`

	Working `json:"-"`
}

// Working is how an answer came about. It serves one goroutine.
type Working struct {
	// Place is nil for a task with no place.
	Place       *Place
	Requirement string
	Result      *retrieve.Result
	// View and Graph have the target masked; Masked is the target in them.
	View   *index.View
	Graph  *graph.Graph
	Masked *code.Entity
}

// Target is where the function goes.
type Target struct {
	// Name is that of the class or the module for a function that has none yet.
	Name      string `json:"name"`
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	Exists    bool   `json:"exists"`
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
	Import string   `json:"import"`
	Why    []string `json:"why"`
}

// Relation joins two entities by name.
type Relation struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
}

// Describe returns an entity as answers give it.
func Describe(g *graph.Graph, e *code.Entity) Entity {
	return Entity{g.Name(e), e.Kind.String(), e.File.Path, int(e.Line), int(e.End), prompt.Safe(e.Signature)}
}

func (r *Request) check() (err error) {
	r.Limit, r.Budget = cmp.Or(r.Limit, DefaultLimit), cmp.Or(r.Budget, DefaultBudget)
	r.Requirement = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(r.Requirement, "\r\n", "\n"), "\uFFFD"))
	if r.Method, err = retrieve.ParseMethod(string(r.Method)); err != nil {
		return badRequest("%v", err)
	}
	switch {
	case r.Limit < 1 || r.Limit > MaxLimit:
		return badRequest("the number of entities must be from 1 to %d, not %d", MaxLimit, r.Limit)
	case r.Budget < prompt.MinBudget || r.Budget > MaxBudget:
		return badRequest("the budget must be from %d to %d tokens, not %d", prompt.MinBudget, MaxBudget, r.Budget)
	case len(r.Requirement) > MaxRequirement:
		return badRequest("the requirement is longer than %d KB; describe one function", MaxRequirement>>10)
	case r.Target == "" && r.Requirement == "":
		return badRequest("there is nothing to go on; give a requirement (-r), a target that has a doc comment, or both")
	}
	return nil
}

// Context answers a request from the files as they are now.
func (e *Engine) Context(ctx context.Context, request Request) (*Answer, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	go prompt.Warm()
	return At(ctx, e, request.Method.Style(), func(m Moment) (*Answer, error) { return m.Context(ctx, request) })
}

// Context answers a request.
func (m Moment) Context(ctx context.Context, request Request) (*Answer, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	whole, wholeGraph, err := m.Whole(ctx, index.Scope{WithTests: true})
	if err != nil {
		return nil, err
	}
	w := Working{Requirement: request.Requirement}
	if request.Target != "" {
		if w.Place, err = m.locate(whole, request.Target); err == nil && w.Requirement == "" {
			w.Requirement, err = m.documentation(w.Place)
		}
	} else if len(m.Counts()) == 0 {
		err = badRequest("%s has no source file in a language that featlens reads; run it in a repository, or name one with --repo", m.Root)
	}
	if err = cmp.Or(whole.Err(), err); err != nil {
		return nil, err
	}
	hidden, err := m.mask(ctx, whole, w.Place, request.Disguise)
	if err != nil {
		return nil, err
	}
	w.View, w.Graph, w.Masked = hidden.view, graph.New(hidden.view), hidden.target
	w.Result, err = retrieve.Retrieve(ctx, w.View, w.Graph, retrieve.Task{
		Requirement: w.Requirement, Target: w.Masked, Limit: request.Limit, Method: request.Method,
		Described: m.engine.described(), HidesBody: w.Place != nil && w.Place.Function != nil, Tuning: request.Tuning,
	})
	if err != nil {
		return nil, err
	}
	answer := &Answer{Working: w}
	if !request.WithoutPrompt {
		answer.fill(request, wholeGraph)
	}
	return answer, cmp.Or(w.View.Err(), whole.Err())
}

// documentation returns the doc comment of the place's function.
func (m Moment) documentation(place *Place) (string, error) {
	const remedy = "say what it should do with a requirement (-r)"
	switch path := place.File.Path; {
	case place.IsNew:
		return "", badRequest("there is no file %s; for a function in a new file, %s%s", path, remedy, m.nearestPaths(path))
	case place.Function == nil && place.Name != "":
		return "", badRequest("there is no function %s in %s; for a new one, %s%s", place.Name, path, remedy, place.nearestFunctions(place.Name))
	case place.Function == nil:
		return "", badRequest("the target is no function in %s; for a new one, %s%s", path, remedy, place.nearestFunctions(place.Owner.LocalName()))
	}
	doc := place.Function.Doc
	if doc == "" {
		return "", badRequest("%s has no doc comment; write one, or %s", place.Function.LocalName(), remedy)
	}
	return text.HideSecrets(text.Clip(doc, MaxRequirement)), nil
}

// fill writes the answer's fields from its working.
func (a *Answer) fill(request Request, whole *graph.Graph) {
	a.Features, a.Entities, a.Relations = []Feature{}, []Ranked{}, []Relation{}
	if target := a.Masked; target != nil {
		named := target
		if target.Name == "" {
			named = cmp.Or(a.Graph.Owner(target), target.File.Module())
		}
		a.Target = &Target{a.Graph.Name(named), target.File.Path, int(target.Line), a.Place.Function != nil}
	}
	for _, f := range a.Result.Features {
		a.Features = append(a.Features, Feature{ID: f.ID, Description: text.Printable(f.Description)})
	}
	var items []prompt.Item
	for _, pick := range a.Result.Picks {
		line := a.importLine(pick.Entity, request, whole)
		items = append(items, prompt.Item{Entity: pick.Entity, Import: line})
		a.Entities = append(a.Entities, Ranked{Describe(a.Graph, pick.Entity), math.Round(1e3*float64(pick.Score)) / 1e3, line, pick.Why})
	}
	for _, edge := range a.Result.Edges {
		a.Relations = append(a.Relations, Relation{a.Graph.Name(edge.From), a.Graph.Name(edge.To), edge.Relation.String()})
	}
	a.Context, a.Tokens = prompt.Render(prompt.Input{
		View: a.View, Graph: a.Graph, Target: a.Masked, Requirement: a.Requirement,
		Items: items, Edges: a.Result.Edges, Examples: a.Result.Examples, Budget: request.Budget,
	})
}

// importLine returns what the target's real file lacks in order to name e. With
// no target, it is what a new file at the root would lack.
func (a *Answer) importLine(e *code.Entity, request Request, whole *graph.Graph) string {
	switch {
	case a.Masked == nil:
		return a.Graph.Linker(e.File).Import(code.NewBuilder("unwritten"+path.Ext(e.File.Path), nil).File, e)
	case e.File == a.Masked.File:
		return ""
	case a.Place.IsNew || request.MaskImports || request.Disguise != Undisguised:
		return a.Graph.Linker(e.File).Import(a.Masked.File, e)
	}
	return whole.Linker(e.File).Import(a.Place.File, e)
}
