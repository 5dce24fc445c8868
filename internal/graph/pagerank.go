package graph

// Arc is a weighted step of a random walk between numbered nodes.
type Arc struct {
	From, To int
	Weight   float32
}

const (
	damping = 0.85
	// After this many steps under 2% of the walk's weight is still to settle,
	// and a fixed count keeps the result free of any tolerance.
	steps = 25
)

// PageRank returns personalized PageRank: the share of its time that a walk
// along the arcs spends at each node, if it restarts in proportion to restart.
// The shares sum to one, or are all zero if no node has a restart weight.
func PageRank(restart []float32, arcs []Arc) []float32 {
	total := float32(0)
	for _, weight := range restart {
		total += weight
	}
	rank, next := make([]float32, len(restart)), make([]float32, len(restart))
	if total <= 0 {
		return rank
	}
	outward := make([]float32, len(restart))
	for _, arc := range arcs {
		outward[arc.From] += arc.Weight
	}
	for range steps + 1 {
		clear(next)
		moved := float32(0)
		for _, arc := range arcs {
			if arc.Weight > 0 {
				flow := damping * rank[arc.From] * arc.Weight / outward[arc.From]
				next[arc.To] += flow
				moved += flow
			}
		}
		// What didn't move, by damping or for want of an arc, restarts.
		for i, weight := range restart {
			next[i] += (1 - moved) * weight / total
		}
		rank, next = next, rank
	}
	return rank
}
