package retrieve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/index"
)

const (
	// seedFeatures counts the target's own feature and the nearest others.
	seedFeatures = 5
	// featuresConsidered are found by meaning alone, before their place counts.
	featuresConsidered = 24
)

// taskVector returns the task's vector in the features' space.
func (s *search) taskVector(ctx context.Context) (embed.Vector, error) {
	if _, isBuiltIn := s.view.Space().(feature.BuiltIn); isBuiltIn {
		return s.question.vector, nil
	}
	prose := s.Requirement
	if s.target != nil && s.target.Name != "" {
		prose = feature.LightDescription(s.target) + " " + prose
	}
	vectors, err := s.view.Space().Texts(ctx, []string{prose})
	if err != nil {
		return nil, fmt.Errorf("embedding the requirement: %w", err)
	}
	return vectors[0], nil
}

// chooseFeatures returns the target's own feature, if it has a place, and then
// the features that best match the task, with placeWeight for being near it.
func (s *search) chooseFeatures(vector embed.Vector, count int, placeWeight float32) []index.Feature {
	candidates := s.view.NearestFeatures(vector, featuresConsidered)
	var own, inFile []index.Feature
	if s.target != nil {
		inFile = s.view.FeaturesIn(s.target.File.Path)
	}
	for _, f := range inFile {
		f.Similarity = f.Cosine(vector)
		if slices.Contains(s.view.Members(f), s.target) {
			own = append(own, f)
			candidates = slices.DeleteFunc(candidates, f.Same)
		} else if !slices.ContainsFunc(candidates, f.Same) {
			candidates = append(candidates, f)
		}
	}
	scores := make(map[index.Feature]float32, len(candidates))
	for _, f := range candidates {
		place := s.nearness(f.Path()) + flag(slices.ContainsFunc(inFile, f.Same))
		scores[f] = s.withDescription(f) + placeWeight*place
	}
	slices.SortStableFunc(candidates, func(a, b index.Feature) int { return cmp.Compare(scores[b], scores[a]) })
	return firstOf(append(own, candidates...), count)
}

// withDescription returns a feature's similarity, raised if a model's
// description of it is more like the task than its functions' words are.
func (s *search) withDescription(f index.Feature) float32 {
	// Which features of the target's region have one would tell how the real body clustered.
	if s.Described == nil || f.Redone && s.HidesBody {
		return f.Similarity
	}
	description := s.Described(feature.ID(s.view.Members(f)))
	return max(f.Similarity, embed.Meaning().Of(s.question.analyzer.Distinct(description)...).Dot(s.question.vector))
}

// seed records a feature, and returns its functions other than the target.
func (s *search) seed(f index.Feature) []*code.Entity {
	members := s.view.Members(f)
	id := feature.ID(members)
	members = slices.DeleteFunc(members, func(e *code.Entity) bool { return e == s.target })
	if len(members) == 0 {
		return nil
	}
	description := ""
	if s.Described != nil {
		description = strings.TrimSpace(s.Described(id))
	}
	s.features = append(s.features, Feature{ID: id, Description: cmp.Or(description, feature.Describe(members)), Members: members})
	for _, member := range members {
		s.addSeed(member)
		for _, link := range s.graph.Uses(member) {
			s.addSeed(link.To)
		}
	}
	return members
}

func (s *search) addSeed(e *code.Entity) {
	if e != s.target && !slices.Contains(s.seeds, e) {
		s.seeds = append(s.seeds, e)
	}
}

func (s *search) seedFromFeatures(ctx context.Context) error {
	vector, err := s.taskVector(ctx)
	if err != nil {
		return err
	}
	rank := float32(0)
	for _, f := range s.chooseFeatures(vector, seedFeatures, 0.1) {
		isOwn := slices.Contains(s.view.Members(f), s.target)
		// Ranks mean the same in every space, and cosines don't.
		votes, membership, weight := byOwnFeature, inOwnFeature, float32(1)
		if !isOwn {
			rank++
			votes, membership, weight = byNearFeatures, inNearFeature, 1/rank
		}
		for _, member := range s.seed(f) {
			s.enlist(member).weights[votes-byText] = weight
			if n := s.admit(member); n != nil {
				n.signals[membership] = weight
			}
		}
	}
	return nil
}
