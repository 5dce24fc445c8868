package browse

import (
	"context"
	"slices"

	"featlens/internal/code"
	"featlens/internal/graph"
)

// Relations are an entity's, as "featlens show" finds them. Each list holds positions among a page's entities.
type Relations struct {
	Uses   []int `json:"uses,omitempty"`
	UsedBy []int `json:"used_by,omitempty"`
	// UsedThrough holds the users of a member that it overrides, whose calls may end up in it.
	UsedThrough  []int `json:"used_through,omitempty"`
	Overrides    []int `json:"overrides,omitempty"`
	OverriddenBy []int `json:"overridden_by,omitempty"`
}

// absent is the position of what a page leaves out.
const absent = -1

// relationsOf looks for users in the files that choose keeps. Several entities may share a position.
func relationsOf(g *graph.Graph, e *code.Entity, choose graph.Chooser, position func(*code.Entity) int) (r Relations) {
	add := func(list *[]int, others ...*code.Entity) {
		for _, other := range others {
			if at := position(other); at != absent && at != position(e) && !slices.Contains(*list, at) {
				*list = append(*list, at)
			}
		}
	}
	for _, link := range g.Dependencies(e) {
		add(&r.Uses, link.To)
	}
	for edge := range g.UsersIn(e, choose) {
		if edge.To == e {
			add(&r.UsedBy, edge.From)
		} else {
			add(&r.UsedThrough, edge.From)
		}
	}
	add(&r.Overrides, g.Overrides(e)...)
	add(&r.OverriddenBy, g.OverriddenBy(e)...)
	return r
}

// filesThatUse resolves every file once, and returns a chooser of those that do refer to an entity. Without
// it, each of a thousand methods called "list" would search the thousand files that mention that name.
func filesThatUse(ctx context.Context, g *graph.Graph, files []*code.File) (graph.Chooser, error) {
	users := map[*code.Entity][]string{}
	add := func(used *code.Entity, path string) {
		if paths := users[used]; len(paths) == 0 || paths[len(paths)-1] != path {
			users[used] = append(paths, path)
		}
	}
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, e := range file.Entities {
			for _, link := range g.Dependencies(e) {
				if add(link.To, file.Path); link.Relation == code.Imports {
					add(link.To.File.Module(), file.Path)
				}
			}
		}
	}
	return func(used *code.Entity, _ func() []string) []string {
		// Dependencies leaves out some uses within a file, and gives a class for a call of its constructor.
		paths := append([]string{used.File.Path}, users[used]...)
		if used.Is(code.Constructor) {
			paths = append(paths, users[g.Owner(used)]...)
		}
		slices.Sort(paths)
		return slices.Compact(paths)
	}, nil
}
