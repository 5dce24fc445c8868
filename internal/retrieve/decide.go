package retrieve

import (
	"math"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/graph"
)

// finalists is how many candidates are scored a second time, given the others.
const finalists = 80

// handWeights stand in for the first forest: to make its first training data,
// and to show what learning adds.
var handWeights = Signals{
	inSignature: 4, inOwnClass: 1.6, inOwnFile: 0.8, isImported: 1.4, inImported: 0.3, isParamType: 0.8, inParamType: 1, isResultType: 1.5,
	inFieldType: 0.5, isNamed: 0.8, inNamed: 0.4, folderNearness: 0.5, isImplicit: -2, isConstructor: 1.5, isOverridden: -1, callsTarget: -2,
	nameCovered: 1.8, nameCoveredByMeaning: 0.8, spelledOut: 0.3, ownerCovered: 0.3, meaning: 1,
	byText: 1.5, byMeaning: 1, byName: 1.5, byNeighbours: 1, byClass: 1.5, byFile: 1, byOwnFeature: 0.7, byNearFeatures: 0.5,
}

// handBias makes the sum of hand weights read roughly as log-odds.
const handBias = -7

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

func scores(model *forest.Forest, nodes []*node) []float32 {
	rows := make([][]float32, len(nodes))
	for i, n := range nodes {
		rows[i] = n.signals[:]
	}
	return model.Scores(rows)
}

// prefer gives nodes that are new to the pool their first score.
func (s *search) prefer(nodes []*node) {
	s.measure(nodes)
	if s.Models.First != nil && s.Without != Ranker {
		for i, score := range scores(s.Models.First, nodes) {
			nodes[i].preference = sigmoid(score)
		}
		return
	}
	for _, n := range nodes {
		total := float32(handBias)
		for signal, weight := range handWeights {
			total += weight * n.signals[signal]
		}
		n.preference = sigmoid(total)
	}
}

// decide scores the finalists given each other, and sorts the pool for good.
// The pool must be in order of preference.
func (s *search) decide() {
	best := firstOf(s.nodes, finalists)
	s.measureStanding(best)
	s.measureCompany(best)
	if s.Without != PageRank {
		s.spread(best)
	}
	if s.Models.Final != nil && s.Without != Ranker {
		for i, score := range scores(s.Models.Final, best) {
			best[i].score = sigmoid(score)
		}
	} else {
		for _, n := range best {
			n.score = 0.8*n.preference + 0.2*min(n.signals[pageRank]*n.signals[preferenceMass], 1)
		}
	}
	sortNodes(best, func(n *node) float32 { return n.score })
	for _, n := range s.nodes[len(best):] {
		n.score = min(n.preference, best[len(best)-1].score)
	}
}

// spread runs personalized PageRank over the finalists and the voters, from
// preference and likeness, along uses, containment and types.
func (s *search) spread(best []*node) {
	numbers := make(map[*code.Entity]int, len(best)+len(s.voters))
	var restart []float32
	add := func(e *code.Entity, weight float32) {
		if _, known := numbers[e]; !known {
			numbers[e] = len(restart)
			restart = append(restart, 0)
		}
		restart[numbers[e]] += weight
	}
	for _, n := range best {
		add(n.Entity, n.preference)
	}
	var arcs []graph.Arc
	join := func(from, to *code.Entity, forward, back float32) {
		if b, known := numbers[to]; known {
			arcs = append(arcs, graph.Arc{From: numbers[from], To: b, Weight: forward}, graph.Arc{From: b, To: numbers[from], Weight: back})
		}
	}
	for _, v := range s.voters {
		add(v.Entity, 0.3*(v.likeness()+v.weight(byNeighbours)+v.weight(byOwnFeature)))
		for _, n := range v.uses {
			join(v.Entity, n.Entity, 1, 0.1+v.likeness())
		}
	}
	for _, n := range best {
		join(n.Entity, n.owner, 0.3, n.preference)
		for _, held := range s.graph.Types(n.Entity) {
			join(n.Entity, held, 0.5, 0.1)
		}
	}
	for i, share := range firstOf(graph.PageRank(restart, arcs), len(best)) {
		n := best[i]
		n.signals[pageRank], n.signals[pageRankLift] = share, ratio(share*n.signals[preferenceMass], n.preference)
	}
}
