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

// Inspection is one entity and what surrounds it.
type Inspection struct {
	Excerpt
	// Members are those of a type or a module.
	Members     []answer.Entity
	Uses, Users []Related
	// Namesakes are the other definitions that the name could mean.
	Namesakes []answer.Entity
}

// Related is the entity at the other end of a relation.
type Related struct {
	answer.Entity
	Relation string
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
	inspection := &Inspection{Excerpt: excerpt(view, g, entity, entity.End), Members: members(g, entity), Namesakes: entities(g, found[1:])}
	for _, link := range g.Dependencies(entity) {
		inspection.Uses = append(inspection.Uses, Related{answer.NewEntity(g, link.To), link.Relation.String()})
	}
	inspection.Users, err = users(ctx, view, g, entity.Canonical())
	return inspection, cmp.Or(view.Err(), err)
}
