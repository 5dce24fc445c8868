package retrieve

import (
	"math"

	"featlens/internal/forest"
)

// What is known of a candidate once the final model has scored.
var (
	ofOutcome = signals.Group("outcome")

	finalOdds = ofOutcome("finalOdds", "the log-odds of its final score")
)

// A candidate with less than weakChance of being used is weak.
const weakChance = 0.1

// A requirement with less than this chance of being about the repository makes every candidate weak. Calling a good
// answer useless is the worse mistake, above all where the target's name finds code whatever the requirement says.
const unrelatedChance, unrelatedChanceIfNamed = 0.1, 0.03

// calibrate turns scores into chances, and keeps their order.
func (s *search) calibrate() {
	if len(s.pool) == 0 {
		return
	}
	line := s.ranker.Calibration[int(s.taskSignals[taskForm])]
	for _, c := range s.pool {
		score := min(max(float64(c.score), 1e-6), 1-1e-6)
		c.signals[finalOdds] = float32(math.Log(score / (1 - score)))
	}
	chanceOf := func(c *candidate) float32 { return forest.Sigmoid(line.Slope*c.signals[finalOdds] + line.Offset) }
	// The final model learned from tasks that all had something to reuse, so it always finds something.
	scale, limit := float32(1), float32(unrelatedChance)
	isNamed := s.Target != nil && s.Target.Name != ""
	if isNamed {
		limit = unrelatedChanceIfNamed
	}
	// A change is often asked for in words that are new to the repository, and its place may still tell what it needs.
	isTold := isNamed && s.ranker.IsForChanges && (s.IsEdit || chanceOf(s.pool[0]) > 0.5)
	if !isTold && s.measureRequirement(s.pool[0].signals) {
		if related := s.ranker.Related(rowsOf(s.pool[:1]))[0]; related < limit {
			scale = related
		}
	}
	for _, c := range s.pool {
		chance := chanceOf(c)
		c.score, c.isWeak = scale*chance, scale < 1 || chance < weakChance
	}
}
