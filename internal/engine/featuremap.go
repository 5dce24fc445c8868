package engine

import (
	"context"
	"path/filepath"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/prompt"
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

// FeatureMap maps the repository.
func (e *Engine) FeatureMap(ctx context.Context) (*FeatureMap, error) {
	return At(ctx, e, feature.Default, func(m Moment) (*FeatureMap, error) {
		view, g, err := m.Whole(ctx, index.Scope{})
		if err != nil {
			return nil, err
		}
		result := &FeatureMap{Repository: filepath.Base(e.root)}
		var functions []*code.Entity
		positions := map[*code.Entity]int{}
		described := e.described()
		for _, f := range view.Features() {
			members := view.Members(f)
			var mapped MappedFeature
			if described != nil {
				mapped.Description = described(feature.ID(members))
			}
			if mapped.Description == "" {
				mapped.Description = feature.Describe(members)
			}
			mapped.Description = prompt.Safe(mapped.Description)
			for _, member := range members {
				positions[member] = len(functions)
				mapped.Functions, functions = append(mapped.Functions, len(functions)), append(functions, member)
			}
			result.Features = append(result.Features, mapped)
		}
		if len(functions) == 0 {
			return nil, badRequest("%s has no function outside tests in a language that featlens reads; run it in a repository, or name one with --repo", e.root)
		}
		excerpts := newExcerpter(view, g)
		for _, function := range functions {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			mapped := MappedFunction{Excerpt: excerpts.excerpt(function, function.End)}
			for _, link := range g.Uses(function) {
				if position, isMapped := positions[link.To]; isMapped {
					mapped.Calls = append(mapped.Calls, position)
				}
			}
			result.Functions = append(result.Functions, mapped)
		}
		return result, view.Err()
	})
}
