package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/embed"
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
	features := view.Features()
	stored := storedDescriptions(snapshot, features)
	if strings.TrimSpace(query.Query) != "" {
		var err error
		if features, err = search(ctx, view, stored, query.Query); err != nil {
			return nil, err
		}
	}
	page := &FeaturePage{Features: []Feature{}, Total: len(features)}
	if features = features[min(query.Offset, len(features)):]; query.Limit > 0 {
		features = features[:min(query.Limit, len(features))]
	}
	for _, f := range features {
		members := view.Members(f)
		description := text.Printable(cmp.Or(stored[f.ID()], feature.Describe(members)))
		page.Features = append(page.Features, Feature{answer.Feature{ID: f.ID(), Description: description}, entities(g, members)})
	}
	return page, view.Err()
}

// storedDescriptions returns what models have written of the features, by ID.
func storedDescriptions(snapshot *index.Snapshot, features []index.Feature) map[string]string {
	ids := make([]string, len(features))
	for i, f := range features {
		ids[i] = f.ID()
	}
	return snapshot.Descriptions.All(ids)
}

// search returns the features that resemble a query, best first. A feature matches
// by its functions or by its stored description, and in each case both by meaning
// and by words, which find the names that no embedding knows.
func search(ctx context.Context, view *index.View, stored map[string]string, query string) ([]index.Feature, error) {
	const functionsMatched, wordsWeight, minSimilarity = 50, 0.3, 0.2
	vectors, err := view.Space().Texts(ctx, []string{query})
	if err != nil {
		return nil, fmt.Errorf("embedding the query: %w", err)
	}
	analyzer := text.NewAnalyzer()
	terms := analyzer.Distinct(query)
	words := view.Query(terms, slices.Repeat([]float32{1}, len(terms)))
	hits := words.Best(functionsMatched, func(string) float32 { return 1 }).Callables
	byFunctions := map[index.Feature]float32{}
	for _, hit := range hits {
		for _, f := range view.FeaturesIn(hit.Path) {
			if slices.Contains(view.Members(f), view.Entity(hit)) {
				byFunctions[f] = max(byFunctions[f], wordsWeight*hit.Score/hits[0].Score)
			}
		}
	}
	// Descriptions use the built-in vectors even with an outside embedder, so that a search sends it only the query.
	builtIn := embed.Meaning().Of(terms...)
	var found []index.Feature
	for _, f := range view.Features() {
		meaning, matched := f.Cosine(vectors[0]), byFunctions[f]
		if description := stored[f.ID()]; description != "" {
			said := analyzer.Distinct(description)
			meaning, matched = max(meaning, embed.Meaning().Of(said...).Dot(builtIn)), max(matched, wordsWeight*coverage(words, said))
		}
		if f.Similarity = meaning + matched; matched > 0 || f.Similarity > minSimilarity {
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b index.Feature) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found, nil
}

// coverage returns the share of a query that the terms hold, its rarer words counting more.
func coverage(query *index.Query, terms []code.Term) float32 {
	var held, whole float32
	for i, term := range query.Terms {
		if whole += query.Rarity[i]; slices.Contains(terms, term) {
			held += query.Rarity[i]
		}
	}
	if held == 0 {
		return 0
	}
	return held / whole
}
