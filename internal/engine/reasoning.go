package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"featlens/internal/code"
	"featlens/internal/prompt"
)

// runnersUp is how many candidates beyond the picks a reasoning shows.
const runnersUp = 12

// Reasoning is an answer with the steps that led to it. Nodes are referred to by
// their positions.
type Reasoning struct {
	// Repository is the name of the root folder.
	Repository  string `json:"repository"`
	Requirement string `json:"requirement"`
	// Target is null for a task with no place. Its source is only its signature.
	Target   *Excerpt        `json:"target"`
	Features []MappedFeature `json:"features"`
	// Nodes holds the picks, the runners-up and the seed functions, in that order.
	Nodes []Candidate `json:"nodes"`
	Edges []Link      `json:"edges"`
	// Picks and Shortlist count the first nodes that were picked, and that were
	// picked or came close. Pool counts all that was considered.
	Picks     int `json:"picks"`
	Shortlist int `json:"shortlist"`
	Pool      int `json:"pool"`
	Tokens    int `json:"tokens"`
}

// Candidate is an entity that retrieval looked at.
type Candidate struct {
	Excerpt
	// Outline holds the signatures of a type's or a module's members.
	Outline []string `json:"outline,omitempty"`
	// Tie says in a word or two how the target can reach it.
	Tie string `json:"tie"`
	// Standing is its place in the pool, from 1, or 0 if it only gave votes.
	Standing int `json:"standing"`
	// Only a pick has the rest.
	Score  float64  `json:"score,omitempty"`
	Import string   `json:"import,omitempty"`
	Why    []string `json:"why,omitempty"`
}

// Link is a relation between two nodes.
type Link struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Kind string `json:"kind"`
}

// Reason answers a request and shows its working. Everything comes from the
// masked view, so the target's body is not in it.
func (e *Engine) Reason(ctx context.Context, request Request) (*Reasoning, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	return At(ctx, e, request.Method.Style(), func(m Moment) (*Reasoning, error) {
		answer, err := m.Context(ctx, request)
		if err != nil {
			return nil, err
		}
		reasoning := answer.reasoning()
		reasoning.Repository = filepath.Base(e.root)
		return reasoning, answer.View.Err()
	})
}

func (a *Answer) reasoning() *Reasoning {
	r := &Reasoning{
		Requirement: prompt.Safe(a.Requirement), Target: a.targetExcerpt(), Features: []MappedFeature{}, Nodes: []Candidate{}, Edges: []Link{},
		Picks: len(a.Result.Picks), Pool: len(a.Result.Pool), Tokens: a.Tokens,
	}
	var shown []*code.Entity
	position := func(e *code.Entity) int {
		if i := slices.Index(shown, e); i >= 0 {
			return i
		}
		shown = append(shown, e)
		return len(shown) - 1
	}
	for _, pick := range a.Result.Picks {
		position(pick.Entity)
	}
	for _, e := range a.Result.Pool[:min(r.Pool, r.Picks+runnersUp)] {
		position(e)
	}
	r.Shortlist = len(shown)
	for _, f := range a.Result.Features {
		mapped := MappedFeature{Description: prompt.Safe(f.Description)}
		for _, member := range f.Members {
			mapped.Functions = append(mapped.Functions, position(member))
		}
		r.Features = append(r.Features, mapped)
	}
	excerpts := newExcerpter(a.View, a.Graph)
	for i, e := range shown {
		node := Candidate{Excerpt: excerpts.excerpt(e, headEnd(e)), Tie: a.tie(e), Standing: slices.Index(a.Result.Pool, e) + 1}
		for _, member := range members(a.Graph, e) {
			if member.Signature != "" && (member.Path != e.File.Path || member.StartLine > int(headEnd(e))) {
				node.Outline = append(node.Outline, member.Signature)
			}
		}
		if i < r.Picks {
			node.Score, node.Import, node.Why = a.Entities[i].Score, a.Entities[i].Import, a.Entities[i].Why
		}
		if node.Import != "" {
			node.Tie = "new import"
		}
		r.Nodes = append(r.Nodes, node)
	}
	for _, edge := range a.Graph.Among(shown) {
		r.Edges = append(r.Edges, Link{position(edge.From), position(edge.To), edge.Relation.String()})
	}
	return r
}

// headEnd returns an entity's last line before an outline takes over.
func headEnd(e *code.Entity) int32 {
	if e.Kind == code.Module {
		return 0
	}
	for _, child := range e.Children() {
		if e.Kind.IsType() && !child.Kind.IsValue() {
			return max(child.Start-1, e.Line)
		}
	}
	return e.End
}

func (a *Answer) targetExcerpt() *Excerpt {
	target := a.Masked
	if target == nil {
		return nil
	}
	described := Describe(a.Graph, target)
	described.Name = a.Target.Name
	return &Excerpt{described, a.TargetLabel(), a.View.Language(target.File.Path).Fence(target.File.Path), described.Signature, int(target.Line)}
}

// TargetLabel names the target briefly, even if it has no name or no place.
func (w Working) TargetLabel() string {
	if w.Masked != nil && w.Masked.Name != "" {
		return w.Masked.LocalName()
	}
	if w.Masked != nil && w.Masked.Kind == code.Method {
		return "a new method of " + w.Place.Owner.LocalName()
	}
	return "a new function"
}

func (a *Answer) tie(e *code.Entity) string {
	if a.Masked == nil {
		return "matches"
	}
	isImported := func(e *code.Entity) bool { return slices.Contains(a.Graph.Imports(a.Masked.File), e) }
	class, owner := cmp.Or(a.Graph.Owner(a.Masked), a.Masked), cmp.Or(a.Graph.Owner(e), e)
	switch lineage := a.Graph.Lineage(class); {
	case class.Kind.IsType() && e == class:
		return "own class"
	case class.Kind.IsType() && owner == class:
		return "same class"
	case slices.Contains(lineage[1:], e):
		return "base class"
	case slices.Contains(lineage[1:], owner):
		return "inherited"
	case slices.Contains(a.Graph.ParamTypes(a.Masked), e), slices.Contains(a.Graph.ParamTypes(a.Masked), owner):
		return "parameter"
	case e.File == a.Masked.File:
		return "same file"
	case isImported(e):
		return "imported"
	case isImported(owner):
		return "via import"
	}
	return "related"
}
