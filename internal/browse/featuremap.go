package browse

import (
	"cmp"
	"context"
	"path/filepath"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/prompt"
	"featlens/internal/usage"
)

// FeatureMap is every feature of the code that isn't tests, down to its source.
type FeatureMap struct {
	// Repository is the name of the root folder.
	Repository string           `json:"repository"`
	Features   []MappedFeature  `json:"features"`
	Functions  []MappedFunction `json:"functions"`
}

// MappedFeature is a feature on the map.
type MappedFeature struct {
	Description string `json:"description"`
	// Functions are positions in the map's functions, the most typical first.
	Functions []int `json:"functions"`
}

// MappedFunction is a function on the map.
type MappedFunction struct {
	Excerpt
	// Calls are the positions of the functions that it refers to.
	Calls []int `json:"calls,omitempty"`
}

// Map maps the repository.
func Map(ctx context.Context, snapshot *index.Snapshot) (*FeatureMap, error) {
	view := snapshot.View(index.Scope{})
	g := graph.New(view)
	result := &FeatureMap{Repository: filepath.Base(snapshot.Root)}
	var functions []*code.Entity
	positions := map[*code.Entity]int{}
	stored := storedDescriptions(snapshot, view.Features())
	for _, f := range view.Features() {
		members := view.Members(f)
		mapped := MappedFeature{Description: prompt.Safe(cmp.Or(stored[f.ID()], feature.Describe(members)))}
		for _, member := range members {
			positions[member] = len(functions)
			mapped.Functions, functions = append(mapped.Functions, len(functions)), append(functions, member)
		}
		result.Features = append(result.Features, mapped)
	}
	if len(functions) == 0 {
		return nil, usage.Errorf("%s has no function outside tests in a language that featlens reads; "+
			"run it in a repository, or name one with --repo", snapshot.Root)
	}
	for _, function := range functions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		mapped := MappedFunction{Excerpt: excerpt(view, g, function, function.End)}
		for _, link := range g.Uses(function) {
			if position, isMapped := positions[link.To]; isMapped {
				mapped.Calls = append(mapped.Calls, position)
			}
		}
		result.Functions = append(result.Functions, mapped)
	}
	return result, view.Err()
}
