package retrieve

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/forest"
	"featlens/internal/index"
)

// The numbers of voters of each kind. Only their bodies are resolved.
const (
	fileVoters     = 48
	classVoters    = 24
	namesakeVoters = 12
	callerVoters   = 6
	// votesPerVoter bounds what one very long function votes for and adds to the pool.
	votesPerVoter = 60
)

// A channel is one way for a voter to be like the target. The signal for each, in
// shareSignals, defines a voter's weight in it.
const (
	textChannel = iota
	meaningChannel
	nameChannel
	signatureChannel
	namesakeChannel
	neighbourChannel
	classChannel
	fileChannel
	localLikenessChannel
	callerChannel
	ownFeatureChannel
	nearFeatureChannel
	lastChannel
	kinChannel
	kinRoleChannel
	bodyChannel
	bodyAndTextChannel
	calleeChannel
	likeCommitChannel
	recentCommitChannel
	uncommittedChannel
	channels
)

type channelWeights [channels]float32

func (w *channelWeights) add(more *channelWeights) {
	for channel := range w {
		w[channel] += more[channel]
	}
}

// voter is an existing function that is like the target in some way. The target
// may need what the voter uses.
type voter struct {
	*code.Entity
	weights     channelWeights
	nameOverlap float32
	vector      embed.Vector
	// isFollowed is set if what it uses joins the pool. Other voters only vote for what is there already.
	isFollowed bool
	uses       []*candidate
}

// likeness sums up how good an example the voter is.
func (v *voter) likeness() float32 {
	return v.weights[textChannel] + v.weights[meaningChannel] + v.weights[nameChannel] + 0.3*v.weights[signatureChannel]
}

// votesApart reports whether a function has a vote of its own. A nested one leaves it to the function around it,
// unless the target stands there too, or it is a callback such as a route and the target may be another.
func (s *search) votesApart(e *code.Entity) bool {
	mayBeCallback := s.Target == nil || s.Target.Signature == "" || s.Target.Is(code.Local)
	return !e.IsNested() || e.Is(code.Anonymous) && mayBeCallback || s.Target != nil && e.Enclosing().Holds(s.Target)
}

func (s *search) enlist(e *code.Entity) *voter {
	for !s.votesApart(e) {
		e = e.Enclosing()
	}
	v := s.voterOf[e]
	if v == nil {
		v = &voter{Entity: e}
		s.voterOf[e] = v
		if e != s.Target && e.Kind.Callable() && e.BodyRefs() > 0 && (!e.Is(code.Test) || s.Target != nil && s.isTest(s.Target)) {
			s.voters = append(s.voters, v)
		}
	}
	return v
}

func (s *search) enlistVoters() {
	for _, hit := range s.matches.Callables {
		s.enlist(s.view.Entity(hit))
	}
	if s.Target == nil {
		return
	}
	s.enlistNeighbours()
	if s.class != nil {
		var inherited []*code.Entity
		for _, ancestor := range s.graph.Lineage(s.class) {
			for _, member := range s.graph.Members(ancestor) {
				if member.Kind.Callable() && !member.Is(code.Generated) && s.voterOf[member] == nil {
					inherited = append(inherited, member)
				}
			}
		}
		for _, e := range bestOf(inherited, classVoters, func(e *code.Entity) float32 {
			return s.nameCovered(e) + forest.Flag(e.Is(code.Constructor)) + 0.5*forest.Flag(e.File == s.class.File)
		}) {
			s.enlist(e)
		}
	}
	if s.Target.Name == "" {
		return
	}
	nearCallables := func(hit index.Hit) float32 { return s.hitNearness(hit) + 3*forest.Flag(hit.Kind.Callable()) }
	for _, hit := range bestOf(s.view.Declared(s.Target.Name), namesakeVoters+1, nearCallables) {
		s.enlist(s.view.Entity(hit))
	}
	for _, hit := range bestOf(s.view.Mentioning(s.Target.Name), callerVoters, nearCallables) {
		s.enlist(s.view.Entity(hit))
	}
}

// enlistNeighbours enlists the functions of the target's file, nearest first.
func (s *search) enlistNeighbours() {
	callables := slices.DeleteFunc(slices.Clone(s.Target.File.Entities), func(e *code.Entity) bool {
		return !e.Kind.Callable() || e.Is(code.Generated) || !s.votesApart(e) || e.Is(code.Test) != s.Target.Is(code.Test)
	})
	own := slices.Index(callables, s.Target)
	// A function that isn't written yet is put at the end of its file, so its position says nothing.
	isPlaced := s.Target.Signature != ""
	apart := make(map[*code.Entity]float32, len(callables))
	for i, e := range callables {
		apart[e] = abs(float32(i - own))
	}
	for _, e := range bestOf(callables, fileVoters, func(e *code.Entity) float32 {
		isSibling := e.Parent == s.Target.Parent && e.Receiver == s.Target.Receiver
		return forest.Flag(isPlaced)/(1+apart[e]/3) + s.nameCovered(e) + forest.Flag(isSibling)
	}) {
		if v := s.enlist(e); isPlaced && e != s.Target {
			v.weights[neighbourChannel] = 1 / (apart[e] * apart[e])
		}
	}
}

// weighVoters sets the weights that enlisting and embedding haven't.
func (s *search) weighVoters() {
	for _, v := range s.voters {
		v.weights[textChannel] = sum(s.question.bm25(v.Entity))
		s.bestBM25 = max(s.bestBM25, v.weights[textChannel])
	}
	for _, v := range s.voters {
		w := &v.weights
		relative := forest.Ratio(w[textChannel], s.bestBM25)
		w[textChannel] = relative * relative * relative * relative
		if s.Target == nil {
			continue
		}
		v.nameOverlap = overlap(v.Terms.Name, s.Target.Terms.Name)
		signature := overlap(v.Terms.Signature, s.Target.Terms.Signature)
		w[nameChannel], w[signatureChannel] = v.nameOverlap*v.nameOverlap, signature*signature*signature
		if v.Name == s.Target.Name {
			w[namesakeChannel] = s.file(v.File).nearness
		}
		w[fileChannel] = forest.Flag(v.File == s.Target.File && v.Is(code.Test) == s.Target.Is(code.Test))
		if s.class != nil {
			if step := slices.Index(s.graph.Lineage(s.class), s.graph.Owner(v.Entity)); step >= 0 {
				w[classChannel] = 1 / float32((1+step)*(1+step))
			}
		}
		w[localLikenessChannel] = v.likeness() * (0.5*w[fileChannel] + w[classChannel])
		w[callerChannel] = forest.Flag(s.uses(v.Entity, s.Target.Canonical()))
	}
}

func (s *search) uses(user, used *code.Entity) bool {
	return slices.ContainsFunc(s.graph.Uses(user), func(link code.Link) bool { return link.To == used })
}

// followVoters chooses the voters whose uses join the pool when the votes are counted.
func (s *search) followVoters() {
	for _, v := range s.voters {
		v.isFollowed = s.Target == nil || slices.Max(v.weights[:]) > 0.1
	}
}
