package retrieve

import "slices"

// The seed features are the target's own and those that best match the task.
var (
	ofFeature = signals.Group("feature")

	inOwnFeature   = ofFeature("inOwnFeature", "1 if it is in the target's feature")
	inNearFeature  = ofFeature("inNearFeature", "1/n if it is in the nth best of the other seed features")
	byOwnFeature   = ofFeature("byOwnFeature", "its share of the votes, a voter weighing its inOwnFeature")
	byNearFeatures = ofFeature("byNearFeatures", "its share of the votes, a voter weighing its inNearFeature")
)

// seedFromFeatures makes the seed features' functions candidates and voters.
func (s *search) seedFromFeatures() {
	const features, placeWeight = 5, 0.1
	rank := float32(0)
	for _, f := range s.chooseFeatures(features, placeWeight) {
		channel, membership, weight := ownFeatureChannel, inOwnFeature, float32(1)
		if !slices.Contains(s.view.Members(f), s.Target) {
			// The weight comes from the rank, because cosines differ from one embedder to another.
			rank++
			channel, membership, weight = nearFeatureChannel, inNearFeature, 1/rank
		}
		for _, member := range s.seed(f) {
			s.enlist(member).weights[channel] = weight
			if c := s.admit(member); c != nil {
				c.signals[membership] = weight
			}
		}
	}
}
