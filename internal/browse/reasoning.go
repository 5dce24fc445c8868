package browse

import (
	"cmp"
	"path/filepath"
	"slices"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/prompt"
)

// runnersUp is how many candidates beyond the picks a reasoning shows.
const runnersUp = 12

// Reasoning is an answer with the steps that led to it. Nodes are referred to by
// their positions.
type Reasoning struct {
	// Repository is the name of the root folder.
	Repository  string      `json:"repository"`
	Requirement string      `json:"requirement"`
	Mode        answer.Mode `json:"mode"`
	Notes       []string    `json:"notes"`
	// Target is null for a task with no place. Its source is only its signature, but for an edit.
	Target   *Excerpt      `json:"target"`
	Features []SeedFeature `json:"features"`
	// Nodes holds the picks, the runners-up and the seed functions, in that order.
	Nodes []Candidate `json:"nodes"`
	Edges []Link      `json:"edges"`
	// Others are in the nodes' relations without being nodes. Their positions follow the nodes'.
	Others []Mention `json:"others"`
	// Picks and Shortlist count the first nodes that were picked, and that were
	// picked or came close. Pool counts all that was considered.
	Picks     int `json:"picks"`
	Shortlist int `json:"shortlist"`
	Pool      int `json:"pool"`
	Tokens    int `json:"tokens"`
}

// SeedFeature is a feature whose functions seeded the answer.
type SeedFeature struct {
	Description string `json:"description"`
	// Functions start with the most typical.
	Functions []int `json:"functions"`
}

// Candidate is an entity that retrieval looked at.
type Candidate struct {
	Excerpt
	Relations
	// Outline holds the signatures of a type's or a module's members.
	Outline []string `json:"outline,omitempty"`
	// Tie says in a word or two how the target can reach it.
	Tie string `json:"tie"`
	// Standing is its rank in the pool, from 1, or 0 for a seed that is no candidate itself.
	Standing int `json:"standing"`
	// Import is the line that the target's file lacks in order to name it, or empty if it needs none.
	Import string `json:"import"`
	// Only a pick has the rest.
	Score float64  `json:"score,omitempty"`
	Weak  bool     `json:"weak,omitempty"`
	Why   []string `json:"why,omitempty"`
}

// Link is a relation between two nodes.
type Link struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Kind string `json:"kind"`
}

// Explain shows the steps behind an answer. Everything comes from the answer's
// view, so a masked body is not in it.
func Explain(a *answer.Answer) (*Reasoning, error) {
	r := &Reasoning{
		Repository: filepath.Base(a.Snapshot.Root), Requirement: prompt.Safe(a.Request.Requirement), Target: targetExcerpt(a),
		Mode: a.Mode, Notes: a.Notes, Features: []SeedFeature{}, Nodes: []Candidate{}, Edges: []Link{}, Others: []Mention{},
		Picks: len(a.Result.Picks), Pool: len(a.Result.Pool), Tokens: a.Tokens,
	}
	var shown []*code.Entity
	positions := map[*code.Entity]int{}
	position := func(e *code.Entity) int {
		if _, isKnown := positions[e]; !isKnown {
			positions[e], shown = len(shown), append(shown, e)
		}
		return positions[e]
	}
	for _, pick := range a.Result.Picks {
		position(pick.Entity)
	}
	for _, e := range a.Result.Pool[:min(r.Pool, r.Picks+runnersUp)] {
		position(e)
	}
	r.Shortlist = len(shown)
	for _, f := range a.Result.Features {
		mapped := SeedFeature{Description: prompt.Safe(f.Description)}
		for _, member := range f.Members {
			mapped.Functions = append(mapped.Functions, position(member))
		}
		r.Features = append(r.Features, mapped)
	}
	nodes := slices.Clone(shown)
	everywhere := func(_ *code.Entity, paths func() []string) []string { return paths() }
	for i, e := range nodes {
		node := candidate(a, e)
		node.Relations = relationsOf(a.Graph, e, everywhere, position)
		if i < r.Picks {
			pick := a.Entities[i]
			node.Score, node.Weak, node.Why = pick.Score, pick.Weak, pick.Why
		}
		r.Nodes = append(r.Nodes, node)
	}
	for _, e := range shown[len(nodes):] {
		r.Others = append(r.Others, mention(e))
	}
	for _, edge := range a.Graph.Among(nodes) {
		r.Edges = append(r.Edges, Link{position(edge.From), position(edge.To), edge.Relation.String()})
	}
	return r, a.View.Err()
}

func candidate(a *answer.Answer, e *code.Entity) Candidate {
	node := Candidate{
		Excerpt: excerpt(a.View, a.Graph, e, headEnd(e)), Import: a.MissingImport(e),
		Tie: tie(a, e), Standing: slices.Index(a.Result.Pool, e) + 1,
	}
	if node.Import != "" {
		node.Tie = "new import"
	}
	for _, member := range members(a.Graph, e) {
		if member.Signature != "" && (member.Path != e.File.Path || member.StartLine > int(headEnd(e))) {
			node.Outline = append(node.Outline, member.Signature)
		}
	}
	return node
}

func targetExcerpt(a *answer.Answer) *Excerpt {
	if a.Masked == nil {
		return nil
	}
	if a.Mode == answer.Edit {
		return new(excerpt(a.View, a.Graph, a.Masked, a.Masked.End))
	}
	entity := answer.NewEntity(a.Graph, a.Masked)
	entity.Name = a.Target.Name
	return &Excerpt{entity, a.TargetLabel(), a.View.Snapshot().Fence(entity.Path), entity.Signature, entity.StartLine}
}

// tie says in a word or two how the target can reach an entity.
func tie(a *answer.Answer, e *code.Entity) string {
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
