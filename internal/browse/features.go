package browse

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// Feature is a few functions that do one thing together.
type Feature struct {
	answer.Feature
	// Functions starts with the most typical.
	Functions []answer.Entity `json:"functions"`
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
func Features(ctx context.Context, snapshot *index.Snapshot, query FeatureQuery) (*FeaturePage, error) {
	switch {
	case query.Offset < 0 || query.Limit < 0:
		return nil, usage.Errorf("the number of features and the offset can't be negative")
	case len(query.Query) > answer.MaxRequirement:
		return nil, usage.Errorf("the query is longer than %d KB; use a few words", answer.MaxRequirement>>10)
	}
	view := snapshot.View(index.Scope{})
	g := graph.New(view)
	features, err := matchingFeatures(ctx, view, query.Query)
	if err != nil {
		return nil, err
	}
	page := &FeaturePage{Features: []Feature{}, Total: len(features)}
	if features = features[min(query.Offset, len(features)):]; query.Limit > 0 {
		features = features[:min(query.Limit, len(features))]
	}
	stored := snapshot.Descriptions.Lookup()
	for _, f := range features {
		members := view.Members(f)
		listed := Feature{Feature: answer.Feature{ID: feature.ID(members), Description: text.Printable(description(stored, members))}}
		for _, member := range members {
			listed.Functions = append(listed.Functions, answer.NewEntity(g, member))
		}
		page.Features = append(page.Features, listed)
	}
	return page, view.Err()
}

// description returns a model's description of a feature if one is stored, and else a composed one.
func description(stored func(id string) string, members []*code.Entity) string {
	if stored == nil {
		return feature.Describe(members)
	}
	return cmp.Or(stored(feature.ID(members)), feature.Describe(members))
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
