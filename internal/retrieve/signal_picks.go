package retrieve

import (
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/parallel"
)

// How well a finalist goes with the likely picks. A value gives the type that it holds and a function the type that it
// returns, and each gives that type's ancestors too. A likely value is a likely pick that is a value of another owner.
var (
	ofPicks = signals.Group("picks")

	ownerPreference      = ofPicks("ownerPreference", "its owner's preference")
	memberPreference     = ofPicks("memberPreference", "the highest preference of a finalist that it owns")
	holderPreference     = ofPicks("holderPreference", "the highest preference of a likely pick that gives its owner")
	holderNamePreference = ofPicks("holderNamePreference", "the highest preference * overlap with its owner's name, of a likely value")
	heldPreference       = ofPicks("heldPreference", "the highest preference of a finalist in a type that it gives")
	givesResult          = ofPicks("givesResult", "the highest isResultType of a type that it gives")
	givesParam           = ofPicks("givesParam", "the highest isParamType of a type that it gives")
	usedByPicks          = ofPicks("usedByPicks", "the sum of the preferences of the likely picks that use it")
	usesPicks            = ofPicks("usesPicks", "for a likely pick, the sum of the preferences of what it uses, over its references")
	usedWithPicks        = ofPicks("usedWithPicks", "the sum, for other likely picks, of preference * voters of both / (1 + its voters)")
	usedWithBestPick     = ofPicks("usedWithBestPick", "the largest part of the sum usedWithPicks")
	readWithPicks        = ofPicks("readWithPicks", "usedWithPicks, with readers in place of voters, for the best 16 of other names")
	readWithBestPick     = ofPicks("readWithBestPick", "the largest part of the sum readWithPicks")
	readOnlyWithPick     = ofPicks("readOnlyWithPick", "readWithBestPick, dividing by 1 + its own readers and not the pick's")
	byVotersOfPicks      = ofPicks("byVotersOfPicks", "the highest, for a voter of it, of its other uses' preferences / (1 + its uses)")
)

func (s *search) startReadTogether() {
	names := nameHashes(s.finalists())
	s.readTogether = parallel.Ahead(func() [][index.Leaders]int32 { return s.view.ReadTogether(names) })
}

func (s *search) measureWithPicks() {
	finalists := s.finalists()
	s.measureOwners(finalists)
	s.measureGivenTypes(finalists)
	s.measureUsesOfPicks(finalists)
	s.measureReadTogether(finalists)
	for _, voter := range s.voters {
		total := float32(0)
		for _, c := range voter.uses {
			total += c.preference
		}
		for _, c := range voter.uses {
			c.signals[byVotersOfPicks] = max(c.signals[byVotersOfPicks], (total-c.preference)/float32(len(voter.uses)+1))
		}
	}
}

func (s *search) measureOwners(finalists []*candidate) {
	for _, c := range finalists {
		v := c.signals
		if owner := s.candidateOf[c.owner]; owner != nil {
			v[ownerPreference] = owner.preference
			owner.signals[memberPreference] = max(owner.signals[memberPreference], c.preference)
		}
		for _, pick := range firstOf(finalists, likelyPicks) {
			// In code without types, self.session probably holds a Session.
			if c.owner != nil && pick.Kind.IsValue() && pick.owner != c.owner {
				v[holderNamePreference] = max(v[holderNamePreference], pick.preference*overlap(pick.Terms.Name, c.owner.Terms.Name))
			}
		}
	}
}

func (s *search) measureGivenTypes(finalists []*candidate) {
	bestMember, bestHolder := map[*code.Entity]float32{}, map[*code.Entity]float32{}
	for _, c := range finalists {
		bestMember[c.owner] = max(bestMember[c.owner], c.preference)
	}
	for rank, c := range finalists {
		if hasMembers(c.Entity) {
			continue
		}
		v := c.signals
		for _, given := range s.graph.Types(c.Entity) {
			for _, ancestor := range s.graph.Lineage(given) {
				if rank < likelyPicks {
					bestHolder[ancestor] = max(bestHolder[ancestor], c.preference)
				}
				v[heldPreference] = max(v[heldPreference], bestMember[ancestor])
				if r := s.reachOf[ancestor]; r != nil {
					v[givesResult], v[givesParam] = max(v[givesResult], r.result), max(v[givesParam], r.param)
				}
			}
		}
	}
	for _, c := range finalists {
		c.signals[holderPreference] = bestHolder[c.owner]
	}
}

func (s *search) measureUsesOfPicks(finalists []*candidate) {
	for _, pick := range firstOf(finalists, likelyPicks) {
		for _, link := range s.graph.BodyUses(pick.Entity) {
			if used := s.candidateOf[link.To]; used != nil {
				used.signals[usedByPicks] += pick.preference
				pick.signals[usesPicks] += used.preference / float32(pick.BodyRefs())
			}
		}
		together := map[*candidate]float32{}
		for _, voter := range pick.users {
			for _, other := range voter.uses {
				together[other]++
			}
		}
		for _, c := range finalists {
			if c != pick {
				affinity := pick.preference * together[c] / float32(len(pick.users)+1)
				c.signals[usedWithPicks] += affinity
				c.signals[usedWithBestPick] = max(c.signals[usedWithBestPick], affinity)
			}
		}
	}
}

func (s *search) measureReadTogether(finalists []*candidate) {
	for i, together := range s.readTogether() {
		v := finalists[i].signals
		for j, pick := range firstOf(finalists, index.Leaders) {
			if pick.Name != finalists[i].Name {
				both := pick.preference * float32(together[j])
				v[readWithPicks] += both / (pick.signals[readers] + 1)
				v[readWithBestPick] = max(v[readWithBestPick], both/(pick.signals[readers]+1))
				v[readOnlyWithPick] = max(v[readOnlyWithPick], both/(v[readers]+1))
			}
		}
	}
}
