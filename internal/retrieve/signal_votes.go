package retrieve

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/forest"
)

// Which voters use the candidate. Its share of the votes is the weight of those that use it, over 0.05 plus the weight
// of all. The 0.05 keeps one weak voter from counting as unanimous.
var (
	ofVotes = signals.Group("votes")

	voters            = ofVotes("voters", "the number of voters that use it")
	byText            = ofVotes("byText", "its share, a voter weighing the fourth power of its BM25 score over the best voter's")
	byName            = ofVotes("byName", "its share, a voter weighing the square of its name's overlap with the target's")
	bySignature       = ofVotes("bySignature", "its share, a voter weighing the cube of its signature's overlap with the target's")
	byNamesakes       = ofVotes("byNamesakes", "its share, a voter with the target's name weighing its nearness")
	byNeighbours      = ofVotes("byNeighbours", "its share, the nth function before or after a written target weighing 1/n²")
	byClass           = ofVotes("byClass", "its share, a method weighing the square of its class's closeness to the target's")
	byFile            = ofVotes("byFile", "its share, a voter in the target's file weighing 1")
	byFileAndLikeness = ofVotes("byFileAndLikeness", "its share, a voter weighing its likeness * (its byClass weight + half its byFile)")
	byCallers         = ofVotes("byCallers", "its share, a voter that refers to the target weighing 1")
	bestByText        = ofVotes("bestByText", "the highest byText weight of a voter that uses it")
	bestByName        = ofVotes("bestByName", "the highest byName weight of a voter that uses it")
	nameByText        = ofVotes("nameByText", "byText, counting the voters that use anything of its name")
	nameByName        = ofVotes("nameByName", "byName, counting the voters that use anything of its name")
	nameByNamesakes   = ofVotes("nameByNamesakes", "byNamesakes, counting the voters that use anything of its name")
	ownerByText       = ofVotes("ownerByText", "byText, counting the voters that use anything in its owner")
	ownerByName       = ofVotes("ownerByName", "byName, counting the voters that use anything in its owner")
	ownerByClass      = ofVotes("ownerByClass", "byClass, counting the voters that use anything in its owner")
	setByConstructor  = ofVotes("setByConstructor", "1 if a voter that is a constructor assigns it")
)

// shareSignals holds the signal for a candidate's share of each channel's votes.
var shareSignals = [channels]forest.Signal{
	textChannel: byText, meaningChannel: byMeaning, nameChannel: byName, signatureChannel: bySignature,
	namesakeChannel: byNamesakes, neighbourChannel: byNeighbours, classChannel: byClass, fileChannel: byFile,
	localLikenessChannel: byFileAndLikeness, callerChannel: byCallers,
	ownFeatureChannel: byOwnFeature, nearFeatureChannel: byNearFeatures, lastChannel: byLast, kinChannel: byKin, kinRoleChannel: byKinRole,
	bodyChannel: byBody, bodyAndTextChannel: byBodyAndText, calleeChannel: byCallees,
	likeCommitChannel: byLikeCommits, recentCommitChannel: byRecentCommits, uncommittedChannel: byUncommitted,
}

// countVotes resolves each voter's body, and credits what it uses with the voter's shares.
func (s *search) countVotes() {
	const prior = 0.05
	var totals channelWeights
	for channel := range totals {
		totals[channel] = prior
		for _, v := range s.voters {
			totals[channel] += v.weights[channel]
		}
	}
	for _, v := range s.voters {
		var shares channelWeights
		for channel, weight := range v.weights {
			shares[channel] = weight / totals[channel]
		}
		var names []string
		var owners []*code.Entity
		for _, link := range firstOf(s.graph.BodyUses(v.Entity), votesPerVoter) {
			if name := link.To.Name; !slices.Contains(names, name) {
				names = append(names, name)
				entry(s.votesForName, name).add(&shares)
			}
			if owner := s.graph.Owner(link.To); !slices.Contains(owners, owner) {
				owners = append(owners, owner)
				entry(s.votesForOwner, owner).add(&shares)
			}
			if s.isSiblingsOwn(v, link.To) {
				continue
			}
			if v.isFollowed {
				s.admit(link.To)
			}
			if c := s.candidateOf[link.To]; c != nil {
				c.addVote(v, &shares, link.Relation)
			}
		}
	}
}

func (c *candidate) addVote(voter *voter, shares *channelWeights, relation code.Relation) {
	c.users, voter.uses = append(c.users, voter), append(voter.uses, c)
	v := c.signals
	v[voters]++
	for channel, share := range shares {
		v[shareSignals[channel]] += share
	}
	v[bestByText] = max(v[bestByText], voter.weights[textChannel])
	v[bestByMeaning] = max(v[bestByMeaning], voter.weights[meaningChannel])
	v[bestByName] = max(v[bestByName], voter.weights[nameChannel])
	if relation == code.Defines && voter.Is(code.Constructor) {
		v[setByConstructor] = 1
	}
}

func (s *search) measureIndirectVotes(c *candidate) {
	v := c.signals
	if votes := s.votesForName[c.Name]; votes != nil {
		v[nameByText], v[nameByName], v[nameByNamesakes] = votes[textChannel], votes[nameChannel], votes[namesakeChannel]
	}
	if votes := s.votesForOwner[c.owner]; votes != nil {
		v[ownerByText], v[ownerByName], v[ownerByClass] = votes[textChannel], votes[nameChannel], votes[classChannel]
	}
}
