// Package browse shows what a snapshot holds, for the pages and for agents: its
// features, an entity with its users, and the steps behind an answer.
package browse

import (
	"cmp"
	"context"

	"featlens/internal/answer"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/target"
)

// Inspection is one entity and what surrounds it, as "featlens show --format json" prints it.
type Inspection struct {
	Entity answer.Entity `json:"entity"`
	Source string        `json:"source"`
	Uses   []Related     `json:"uses"`
	// UsedBy and Tests include the users of what the entity overrides. Tests are those in test code.
	UsedBy       []Related `json:"used_by"`
	Overrides    []Related `json:"overrides"`
	OverriddenBy []Related `json:"overridden_by"`
	Tests        []Related `json:"tests"`

	// Fence and FirstLine are the Excerpt's.
	Fence     string `json:"-"`
	FirstLine int    `json:"-"`
	// Members are those of a type or a module.
	Members []Related `json:"-"`
	// Namesakes are the other definitions that the name could mean.
	Namesakes []Related `json:"-"`
}

// Related is the entity at the other end of a relation.
type Related struct {
	answer.Entity
	// Relation may be empty. Through is the overridden member that a user names in the entity's place.
	Relation, Through string `json:"-"`
}

// Inspect looks up an entity by a name as target.Find takes it.
func Inspect(ctx context.Context, snapshot *index.Snapshot, dir, name string) (*Inspection, error) {
	view := snapshot.View(index.Scope{WithTests: true})
	g := graph.New(view)
	found, err := target.Find(view, g, dir, name)
	if err = cmp.Or(view.Err(), err); err != nil {
		return nil, err
	}
	entity := found[0]
	shown := excerpt(view, g, entity, entity.End)
	in := &Inspection{
		Entity: shown.Entity, Source: shown.Source, Fence: shown.Fence, FirstLine: shown.FirstLine,
		Uses: []Related{}, UsedBy: []Related{}, Tests: []Related{},
		Overrides: related(entities(g, g.Overrides(entity))), OverriddenBy: related(entities(g, g.OverriddenBy(entity))),
		Members: related(members(g, entity)), Namesakes: related(entities(g, found[1:])),
	}
	for _, link := range g.Dependencies(entity) {
		in.Uses = append(in.Uses, Related{Entity: answer.NewEntity(g, link.To), Relation: link.Relation.String()})
	}
	for edge := range g.Users(entity) {
		if ctx.Err() != nil {
			break
		}
		user, list := Related{Entity: answer.NewEntity(g, edge.From), Relation: edge.Relation.String()}, &in.UsedBy
		if edge.To != entity {
			user.Through = g.Name(edge.To)
		}
		if view.Language(user.Path).IsTest(user.Path) {
			list = &in.Tests
		}
		*list = append(*list, user)
	}
	return in, cmp.Or(view.Err(), ctx.Err())
}

func related(entities []answer.Entity) []Related {
	list := make([]Related, len(entities))
	for i, e := range entities {
		list[i].Entity = e
	}
	return list
}
