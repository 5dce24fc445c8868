package answer

import (
	"cmp"
	"context"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
)

// Usage is what an entity uses and what uses it, for "featlens show" and for an edit.
type Usage struct {
	Uses []Related `json:"uses"`
	// UsedBy and Tests include the users of what the entity overrides. Tests are those in test code.
	UsedBy []Related `json:"used_by"`
	Tests  []Related `json:"tests"`
}

// Related is the entity at the other end of a relation.
type Related struct {
	Entity
	// Label is its name within its file.
	Label string `json:"-"`
	// Relation may be empty. Through is the overridden member that a user names in the entity's place.
	Relation, Through string `json:"-"`
}

// UsageOf searches a view, which should include test code, for all of an entity's users.
func UsageOf(ctx context.Context, view *index.View, g *graph.Graph, e *code.Entity) (*Usage, error) {
	usage := &Usage{Uses: []Related{}, UsedBy: []Related{}, Tests: []Related{}}
	for _, link := range g.Dependencies(e) {
		usage.Uses = append(usage.Uses, Related{Entity: NewEntity(g, link.To), Label: Label(link.To), Relation: link.Relation.String()})
	}
	for edge := range g.Users(e) {
		if ctx.Err() != nil {
			break
		}
		user, list := Related{Entity: NewEntity(g, edge.From), Label: Label(edge.From), Relation: edge.Relation.String()}, &usage.UsedBy
		if edge.To != e {
			user.Through = g.Name(edge.To)
		}
		if view.Language(user.Path).InTests(edge.From) {
			list = &usage.Tests
		}
		*list = append(*list, user)
	}
	return usage, cmp.Or(view.Err(), ctx.Err())
}

// AddUsage fills in the Usage of an edit's target. It is a step apart because it may read
// every file, and the prompt needs only the nearest users.
func (a *Answer) AddUsage(ctx context.Context) (err error) {
	if a.Mode == Edit {
		a.Usage, err = UsageOf(ctx, a.whole, a.wholeGraph, a.Place.Function)
	}
	return err
}
