package retrieve

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/index"
)

// The signals here weigh a finalist against the others, once all have a preference.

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
			} else if otherRank < 2*picksFollowed {
				// Where a similar function reads a height, the target may need a width.
				likeness := overlap(n.Terms.Name, other.Terms.Name)
				v[likeVoted] = max(v[likeVoted], likeness*(other.signals[byText]+other.signals[byName]+other.signals[byNamesakes]))
				v[likePicks] = max(v[likePicks], likeness*other.preference)
			}
			if other.File == n.File && abs(float32(other.Index-n.Index)) == 1 {
				v[neighbourPreference] = max(v[neighbourPreference], other.preference)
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
	s.measureTypes(best)
	s.measureHabits(best)
	s.voteAgain()
}

// measureHabits says how often the whole repository uses a finalist with the likely picks.
func (s *search) measureHabits(best []*node) {
	for i, together := range s.view.ReadTogether(nameHashes(best)) {
		v := &best[i].signals
		for j, pick := range firstOf(best, index.Leaders) {
			if pick.Name != best[i].Name {
				both := pick.preference * float32(together[j])
				v[readWithPicks] += both / (pick.signals[readers] + 1)
				v[readWithBestPick] = max(v[readWithBestPick], both/(pick.signals[readers]+1))
				v[readOnlyWithPick] = max(v[readOnlyWithPick], both/(v[readers]+1))
			}
		}
	}
}

// measureTypes credits a value or a callable for the type that it gives.
func (s *search) measureTypes(best []*node) {
	wanted := map[*code.Entity]float32{}
	for _, n := range best {
		wanted[n.owner] = max(wanted[n.owner], n.preference)
	}
	for _, n := range best {
		if n.Kind.IsType() || n.Kind == code.Module {
			continue
		}
		v := &n.signals
		for _, held := range s.graph.Types(n.Entity) {
			for _, ancestor := range s.graph.Lineage(held) {
				v[heldPreference] = max(v[heldPreference], wanted[ancestor])
				if r := s.reachOf[ancestor]; r != nil {
					v[givesResult], v[givesParam] = max(v[givesResult], r.result), max(v[givesParam], r.param)
				}
			}
		}
	}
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
