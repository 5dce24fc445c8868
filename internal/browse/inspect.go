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
	*answer.Usage
	Overrides    []answer.Related `json:"overrides"`
	OverriddenBy []answer.Related `json:"overridden_by"`

	// Fence and FirstLine are the Excerpt's.
	Fence     string `json:"-"`
	FirstLine int    `json:"-"`
	// Members are those of a type or a module.
	Members []answer.Related `json:"-"`
	// Namesakes are the other definitions that the name could mean.
	Namesakes []answer.Related `json:"-"`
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
		Overrides: related(entities(g, g.Overrides(entity))), OverriddenBy: related(entities(g, g.OverriddenBy(entity))),
		Members: related(members(g, entity)), Namesakes: related(entities(g, found[1:])),
	}
	in.Usage, err = answer.UsageOf(ctx, view, g, entity)
	return in, err
}

func related(entities []answer.Entity) []answer.Related {
	list := make([]answer.Related, len(entities))
	for i, e := range entities {
		list[i].Entity = e
	}
	return list
}
