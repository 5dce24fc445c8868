package graph

import (
	"math"
	"testing"
)

func TestPageRankMatchesTheClosedForm(t *testing.T) {
	// From node 0 the walk goes to 1 or 2, three to one, and from there restarts.
	got := PageRank([]float32{2, 0, 0, 0}, []Arc{{0, 1, 3}, {0, 2, 1}, {3, 0, 1}})
	start := 1 / (1 + damping)
	for i, want := range []float64{start, 0.75 * damping * start, 0.25 * damping * start, 0} {
		if math.Abs(float64(got[i])-want) > 0.01 {
			t.Errorf("node %d has %v, want %v", i, got[i], want)
		}
	}
}
