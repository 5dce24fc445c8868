package retrieve

import (
	"slices"

	"featlens/internal/index"
)

// withFeaturesByWords adds to the candidates the features of the functions that share most words with a
// requirement in Chinese, Japanese or Korean. The word vectors know none of those, so meaning finds nothing.
func (s *search) withFeaturesByWords(candidates []index.Feature) []index.Feature {
	const functions = 5
	if s.question.unspaced == "" {
		return candidates
	}
	// Best keeps its scores in the query, so it must not run twice at once.
	if s.bestMatches != nil {
		s.bestMatches()
	}
	hits := s.question.Best(functions, func(string) float32 { return 1 }).Callables
	for _, hit := range hits {
		for _, f := range s.view.FeaturesIn(hit.Path) {
			if !slices.Contains(s.view.Members(f), s.view.Entity(hit)) {
				continue
			}
			f.Similarity = hit.Score / hits[0].Score
			if i := slices.IndexFunc(candidates, f.Same); i < 0 {
				candidates = append(candidates, f)
			} else {
				candidates[i].Similarity = max(candidates[i].Similarity, f.Similarity)
			}
		}
	}
	return candidates
}
