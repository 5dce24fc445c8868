package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/text"
)

// Feature is a few functions that do one thing together.
type Feature struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	// Functions starts with the most typical. Only a list of features has them.
	Functions []Entity `json:"functions,omitempty"`
}

// FeatureQuery selects features.
type FeatureQuery struct {
	// Query puts the features most like it first. Without it they go by folder.
	Query  string
	Offset int
	// Limit is zero for all.
	Limit int
}

// FeaturePage is part of a list of features.
type FeaturePage struct {
	Features []Feature `json:"features"`
	Total    int       `json:"total"`
}

// Features lists the features of the code that isn't tests.
func (e *Engine) Features(ctx context.Context, query FeatureQuery) (*FeaturePage, error) {
	switch {
	case query.Offset < 0 || query.Limit < 0:
		return nil, badRequest("the number of features and the offset can't be negative")
	case len(query.Query) > MaxRequirement:
		return nil, badRequest("the query is longer than %d KB; use a few words", MaxRequirement>>10)
	}
	return At(ctx, e, feature.Default, func(m Moment) (*FeaturePage, error) {
		view, g, err := m.Whole(ctx, index.Scope{})
		if err != nil {
			return nil, err
		}
		features, err := matchingFeatures(ctx, view, query.Query)
		if err != nil {
			return nil, err
		}
		page := &FeaturePage{Features: []Feature{}, Total: len(features)}
		if features = features[min(query.Offset, len(features)):]; query.Limit > 0 {
			features = features[:min(query.Limit, len(features))]
		}
		described := e.described()
		for _, f := range features {
			members := view.Members(f)
			listed := Feature{ID: feature.ID(members)}
			if described != nil {
				listed.Description = described(listed.ID)
			}
			listed.Description = text.Printable(cmp.Or(listed.Description, feature.Describe(members)))
			for _, member := range members {
				listed.Functions = append(listed.Functions, Describe(g, member))
			}
			page.Features = append(page.Features, listed)
		}
		return page, view.Err()
	})
}

func matchingFeatures(ctx context.Context, view *index.View, query string) ([]index.Feature, error) {
	features := view.Features()
	if strings.TrimSpace(query) == "" {
		return features, nil
	}
	vectors, err := view.Space().Texts(ctx, []string{query})
	if err != nil {
		return nil, fmt.Errorf("embedding the query: %w", err)
	}
	return view.FeaturesLike(vectors[0], text.NewAnalyzer().Distinct(query)), nil
}
