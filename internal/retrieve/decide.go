package retrieve

import (
	"math"
	"slices"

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

// measureStanding compares each finalist with those that it competes with.
func (s *search) measureStanding(best []*node) {
	mass := float32(0)
	for _, n := range best {
		mass += n.preference
	}
	explained := map[code.Term]float32{}
	for rank, n := range best {
		v := &n.signals
		v[preference], v[preferenceRank], v[preferenceMass] = n.preference, float32(rank), mass
		v[preferenceGap] = ratio(n.preference, best[0].preference)
		for otherRank, other := range best {
			if other == n {
				continue
			}
			if other.owner == n.owner {
				v[rankInOwner] += flag(otherRank < rank)
				v[siblingPreference] = max(v[siblingPreference], other.preference)
			}
			if slices.Equal(other.Terms.Name, n.Terms.Name) {
				v[rivalPreference] = max(v[rivalPreference], other.preference)
			}
		}
		// A word of the requirement that a better candidate accounts for says less.
		for _, term := range n.Terms.Name {
			if position, known := s.question.position[term]; known {
				v[nameUnexplained] += s.question.Rarity[position] * (1 - explained[term])
				explained[term] = max(explained[term], n.preference)
			}
		}
	}
}

// measureCompany says how well each finalist goes with the likely picks.
func (s *search) measureCompany(best []*node) {
	picks := firstOf(best, 2*picksFollowed)
	holders := map[*code.Entity]float32{}
	for _, pick := range picks {
		if !pick.Kind.IsType() && pick.Kind != code.Module {
			for _, held := range s.graph.Types(pick.Entity) {
				for _, ancestor := range s.graph.Lineage(held) {
					holders[ancestor] = max(holders[ancestor], pick.preference)
				}
			}
		}
		for _, link := range s.graph.Uses(pick.Entity) {
			if used := s.nodeOf[link.To]; used != nil {
				used.signals[usedByPicks] += pick.preference
				pick.signals[usesPicks] += used.preference / float32(len(pick.Refs))
			}
		}
		together := map[*node]float32{}
		for _, v := range pick.users {
			for _, other := range v.uses {
				together[other]++
			}
		}
		for _, n := range best {
			if n != pick {
				affinity := pick.preference * together[n] / float32(len(pick.users)+1)
				n.signals[usedWithPicks] += affinity
				n.signals[usedWithBestPick] = max(n.signals[usedWithBestPick], affinity)
			}
		}
	}
	for _, n := range best {
		v := &n.signals
		v[holderPreference] = holders[n.owner]
		if owner := s.nodeOf[n.owner]; owner != nil {
			v[ownerPreference] = owner.preference
			owner.signals[memberPreference] = max(owner.signals[memberPreference], n.preference)
		}
		for _, pick := range picks {
			// Without types, a value named like a class probably holds one.
			if n.owner != nil && pick.Kind.IsValue() && pick.owner != n.owner {
				v[holderNamePreference] = max(v[holderNamePreference], pick.preference*overlap(pick.Terms.Name, n.owner.Terms.Name))
			}
		}
	}
	s.voteAgain()
}

// voteAgain weighs each voter by how likely the other things that it uses are.
func (s *search) voteAgain() {
	for _, v := range s.voters {
		total := float32(0)
		for _, n := range v.uses {
			total += n.preference
		}
		for _, n := range v.uses {
			n.signals[byVotersOfPicks] = max(n.signals[byVotersOfPicks], (total-n.preference)/float32(len(v.uses)+1))
		}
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
