package retrieve

import (
	"math"
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/index"
)

// The numbers of voters of each kind. Only their bodies are resolved.
const (
	fileVoters     = 48
	classVoters    = 24
	namesakeVoters = 12
	callerVoters   = 6
	// votesPerVoter bounds what one very long function adds to the pool.
	votesPerVoter = 60
)

const channels = byNearFeatures - byText + 1

// voter is an existing function that is like the target in some way. What it
// uses, the target may need too.
type voter struct {
	*code.Entity
	// weights is how like the target it is, for each signal from byText on.
	weights [channels]float32
	uses    []*node
	vector  embed.Vector
}

func (v *voter) weight(channel Signal) float32 { return v.weights[channel-byText] }

// likeness sums up how good an example the voter is.
func (v *voter) likeness() float32 {
	return v.weight(byText) + v.weight(byMeaning) + v.weight(byName) + 0.3*v.weight(bySignature)
}

// ballot holds the votes that aren't for one entity.
type ballot struct {
	totals  [channels]float32
	byName  map[string]*[3]float32
	byOwner map[*code.Entity]*[3]float32
}

func (s *search) enlist(e *code.Entity) *voter {
	v := s.voterOf[e]
	if v == nil {
		v = &voter{Entity: e}
		s.voterOf[e] = v
		if e != s.target && e.Kind.Callable() && len(e.Refs) > 0 {
			s.voters = append(s.voters, v)
		}
	}
	return v
}

func (s *search) enlistVoters(similar []index.Hit) {
	for _, hit := range similar {
		s.enlist(s.view.Entity(hit))
	}
	if s.target == nil {
		return
	}
	s.enlistNeighbours()
	if s.class != nil {
		var inherited []*code.Entity
		for _, ancestor := range s.graph.Lineage(s.class) {
			for _, member := range s.graph.Members(ancestor) {
				if member.Kind.Callable() && s.voterOf[member] == nil {
					inherited = append(inherited, member)
				}
			}
		}
		for _, e := range bestOf(inherited, classVoters, func(e *code.Entity) float32 {
			return s.nameCovered(e) + flag(e.Is(code.Constructor)) + 0.5*flag(e.File == s.class.File)
		}) {
			s.enlist(e)
		}
	}
	if s.target.Name == "" {
		return
	}
	isCallable := func(hit index.Hit) float32 { return s.hitNearness(hit) + 3*flag(hit.Kind.Callable()) }
	for _, hit := range bestOf(s.view.Declared(s.target.Name), namesakeVoters+1, isCallable) {
		s.enlist(s.view.Entity(hit))
	}
	for _, hit := range bestOf(s.view.Mentioning(s.target.Name), callerVoters, isCallable) {
		s.enlist(s.view.Entity(hit))
	}
}

// enlistNeighbours enlists the functions of the target's file, nearest first.
func (s *search) enlistNeighbours() {
	callables := slices.DeleteFunc(slices.Clone(s.target.File.Entities), func(e *code.Entity) bool { return !e.Kind.Callable() })
	own := slices.Index(callables, s.target)
	// A planned function stands last only for want of a better place.
	isPlaced := s.target.Signature != ""
	steps := make(map[*code.Entity]float32, len(callables))
	for i, e := range callables {
		steps[e] = abs(float32(i - own))
	}
	for _, e := range bestOf(callables, fileVoters, func(e *code.Entity) float32 {
		return flag(isPlaced)/(1+steps[e]/3) + s.nameCovered(e) + flag(e.Parent == s.target.Parent && e.Receiver == s.target.Receiver)
	}) {
		if v := s.enlist(e); isPlaced && e != s.target {
			v.weights[byNeighbours-byText] = 1 / (steps[e] * steps[e])
		}
	}
}

// weigh sets how like the target each voter is.
func (s *search) weigh() {
	for _, v := range s.voters {
		v.weights[0] = sum(s.question.bm25(v.Entity))
		s.bestText = max(s.bestText, v.weight(byText))
	}
	for _, v := range s.voters {
		set := func(channel Signal, weight float32) { v.weights[channel-byText] = weight }
		relative := ratio(v.weight(byText), s.bestText)
		set(byText, relative*relative*relative*relative)
		if s.Without != Embeddings {
			v.vector = feature.Vector(v.Entity)
			cosine := v.vector.Dot(s.question.vector)
			s.shared[taskBestMeaning] = max(s.shared[taskBestMeaning], cosine)
			set(byMeaning, float32(math.Exp(8*float64(cosine-1))))
		}
		if s.target == nil {
			continue
		}
		name, signature := overlap(v.Terms.Name, s.target.Terms.Name), overlap(v.Terms.Signature, s.target.Terms.Signature)
		set(byName, name*name)
		set(bySignature, signature*signature*signature)
		if v.Name == s.target.Name {
			set(byNamesakes, s.file(v.File).nearness)
			s.shared[taskNamesakes]++
		} else {
			s.shared[taskBestName] = max(s.shared[taskBestName], name)
		}
		isLocal := v.File == s.target.File
		set(byFile, flag(isLocal))
		if s.class != nil {
			if step := slices.Index(s.graph.Lineage(s.class), s.graph.Owner(v.Entity)); step >= 0 {
				set(byClass, 1/float32((1+step)*(1+step)))
			}
		}
		set(byFileAndLikeness, v.likeness()*(0.5*v.weight(byFile)+v.weight(byClass)))
		set(byCallers, flag(s.callsTarget(v.Entity)))
	}
}

func (s *search) callsTarget(e *code.Entity) bool {
	target := s.target.Canonical()
	return slices.ContainsFunc(s.graph.Uses(e), func(link code.Link) bool { return link.To == target })
}

// vote resolves each voter's body, and shares its weights among what it uses.
func (s *search) vote() {
	s.weigh()
	s.ballot = ballot{byName: map[string]*[3]float32{}, byOwner: map[*code.Entity]*[3]float32{}}
	// The prior keeps a lone, weak voter from counting as unanimous.
	const prior = 0.05
	for channel := range s.ballot.totals {
		s.ballot.totals[channel] = prior
		for _, v := range s.voters {
			s.ballot.totals[channel] += v.weights[channel]
		}
	}
	for _, v := range s.voters {
		share := func(channel Signal) float32 { return v.weight(channel) / s.ballot.totals[channel-byText] }
		var names []string
		var owners []*code.Entity
		isInfluential := s.target == nil || v.File == s.target.File || slices.Max(v.weights[:]) > 0.1
		for _, link := range firstOf(s.graph.Uses(v.Entity), votesPerVoter) {
			if name := link.To.Name; !slices.Contains(names, name) {
				names = append(names, name)
				votes := entry(s.ballot.byName, name)
				*votes = [3]float32{votes[0] + share(byText), votes[1] + share(byName), votes[2] + share(byNamesakes)}
			}
			if owner := s.graph.Owner(link.To); !slices.Contains(owners, owner) {
				owners = append(owners, owner)
				votes := entry(s.ballot.byOwner, owner)
				*votes = [3]float32{votes[0] + share(byText), votes[1] + share(byClass), votes[2] + share(byName)}
			}
			n := s.nodeOf[link.To]
			if n == nil && isInfluential && s.Without != Expansion {
				n = s.admit(link.To)
			}
			if n != nil {
				n.count(v, link.Relation, &s.ballot)
			}
		}
	}
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	value := m[key]
	if value == nil {
		value = new(V)
		m[key] = value
	}
	return value
}

func (n *node) count(v *voter, relation code.Relation, b *ballot) {
	n.users, v.uses = append(n.users, v), append(v.uses, n)
	for channel, weight := range v.weights {
		n.signals[byText+Signal(channel)] += weight / b.totals[channel]
	}
	for offset := range Signal(3) {
		n.signals[bestByText+offset] = max(n.signals[bestByText+offset], v.weights[offset])
	}
	n.signals[voters]++
	if relation == code.Defines && v.Is(code.Constructor) {
		n.signals[setByConstructor] = 1
	}
}
