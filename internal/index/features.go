package index

import (
	"cmp"
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
)

// Feature is a feature whose members may not be loaded yet.
type Feature struct {
	// Similarity is the cosine to the vector that found it.
	Similarity float32
	// Redone is set for a feature in the masked file's region.
	Redone bool

	region *region
	number int
}

// Same reports whether two values stand for one feature.
func (f Feature) Same(other Feature) bool {
	return f.region == other.region && f.number == other.number
}

// Cosine returns the similarity of a vector to the feature.
func (f Feature) Cosine(vector embed.Vector) float32 {
	return vector.DotPacked(f.region.centroid(f.number))
}

func (f Feature) unpack() (paths []string, members []feature.Member) {
	number := f.number
	for _, group := range f.region.groups() {
		if number < len(group.Features) {
			return group.Paths, group.Features[number].Members
		}
		number -= len(group.Features)
	}
	return nil, nil
}

// Path returns the file of the feature's most typical member.
func (f Feature) Path() string {
	paths, members := f.unpack()
	return paths[members[0].File]
}

// Members loads a feature's functions, the most typical first.
func (v *View) Members(f Feature) []*code.Entity {
	paths, members := f.unpack()
	entities := make([]*code.Entity, len(members))
	for i, member := range members {
		entities[i] = v.Entity(Hit{Path: paths[member.File], Index: int(member.Entity)})
	}
	return entities
}

func (v *View) feature(r *region, number int) Feature {
	return Feature{region: r, number: number, Redone: r == v.redone}
}

// Features returns every feature in scope, folder by folder.
func (v *View) Features() []Feature {
	var features []Feature
	for _, r := range v.featured {
		for number := range r.featureCount {
			features = append(features, v.feature(r, number))
		}
	}
	return features
}

// NearestFeatures returns the features most like the vector, best first.
func (v *View) NearestFeatures(vector embed.Vector, limit int) []Feature {
	best := newTop[Feature](limit)
	for _, r := range v.featured {
		for number := range r.featureCount {
			if similarity := vector.DotPacked(r.centroid(number)); similarity > best.floor {
				f := v.feature(r, number)
				f.Similarity = similarity
				best.add(f, similarity)
			}
		}
	}
	return best.sorted()
}

// FeaturesIn returns the features that have a member in the file.
func (v *View) FeaturesIn(path string) []Feature {
	r := v.snapshot.slots[path].region
	if v.masked != nil && r == v.snapshot.slots[v.masked.Path].region {
		r = v.redone
	}
	if r == nil {
		return nil
	}
	var features []Feature
	number := 0
	for _, group := range r.groups() {
		file := int32(slices.Index(group.Paths, path))
		for _, f := range group.Features {
			if slices.ContainsFunc(f.Members, func(member feature.Member) bool { return member.File == file }) {
				features = append(features, v.feature(r, number))
			}
			number++
		}
	}
	return features
}

// FeaturesLike returns the features that resemble a query, best first: in
// meaning, or by their best function's words, which finds names that no
// embedding knows.
func (v *View) FeaturesLike(vector embed.Vector, terms []code.Term) []Feature {
	const functionsMatched, wordsWeight, minSimilarity = 50, 0.3, 0.2
	hits := v.Query(terms, slices.Repeat([]float32{1}, len(terms))).Best(functionsMatched, func(string) float32 { return 1 }).Callables
	bonus := map[Feature]float32{}
	for _, hit := range hits {
		for _, f := range v.FeaturesIn(hit.Path) {
			if slices.Contains(v.Members(f), v.Entity(hit)) {
				bonus[f] = max(bonus[f], wordsWeight*hit.Score/hits[0].Score)
			}
		}
	}
	var found []Feature
	for _, f := range v.Features() {
		words := bonus[f]
		if f.Similarity = f.Cosine(vector) + words; words > 0 || f.Similarity > minSimilarity {
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b Feature) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found
}
