package retrieve

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/graph"
	"featlens/internal/index"
)

// search is the state of one retrieval.
type search struct {
	Task
	ranker   Ranker
	view     *index.View
	graph    *graph.Graph
	question *question
	// class is the target's, or nil.
	class *code.Entity

	// pool starts with the candidates that have a preference, which scored counts.
	pool   []*candidate
	scored int
	// candidateOf holds nil for an entity that can't be offered.
	candidateOf map[*code.Entity]*candidate

	// featureQuery is the task in the features' space, which may be an outside embedder's.
	featureQuery embed.Vector
	features     []Feature
	seeds        []*code.Entity

	matches index.Matches
	named   []mention
	reachOf map[*code.Entity]*reach
	files   map[*code.File]*fileReach
	// hasPeers is set if the target can use other files of its folder without an import, as in Go.
	hasPeers bool

	// body is nil but in an edit. It, kin, past and passages are only read for changes.
	body     *body
	kin      kin
	past     past
	passages passages

	voters        []*voter
	voterOf       map[*code.Entity]*voter
	votesForName  map[string]*channelWeights
	votesForOwner map[*code.Entity]*channelWeights
	// bestBM25 and bestCosine are the highest of any voter with the task.
	bestBM25, bestCosine float32

	// These wait for what a step has started.
	bestMatches                func() index.Matches
	readTogether               func() [][index.Leaders]int32
	finishPast, finishMeanings func()

	// The rest is measured once for many candidates.
	taskSignals []float32
	embedded    vectors
	clauses     []vectors
	firstMember map[*code.Entity]*candidate
	readsInFile map[string]float32
}

// candidate is an entity in the pool.
type candidate struct {
	*code.Entity
	owner *code.Entity
	// signals is indexed by forest.Signal.
	signals []float32
	// preference is the first model's score and score the latest, both from 0 to 1.
	preference, score float32
	clauseCosines     [maxClauses]float32
	// isWeak is set if it is unlikely to be used.
	isWeak bool
	// users are the voters that refer to it.
	users []*voter
	// broughtBy is the likely pick that brought it into the pool, if one did.
	broughtBy *code.Entity
	// gains are the commits that began to use its name. changedBy is the last that changed it, and
	// changedWith the last that changed the target's file too. Each may be nil.
	gains                  *gains
	changedBy, changedWith *pastCommit
	// why is a baseline's reason.
	why string
}

func newSearch(ranker Ranker, view *index.View, g *graph.Graph, task Task) *search {
	s := &search{
		Task: task, ranker: ranker, view: view, graph: g, question: newQuestion(view, task, ranker.IsForChanges),
		candidateOf: make(map[*code.Entity]*candidate, 512), firstMember: map[*code.Entity]*candidate{},
		reachOf: map[*code.Entity]*reach{}, files: map[*code.File]*fileReach{}, voterOf: map[*code.Entity]*voter{},
		votesForName: map[string]*channelWeights{}, votesForOwner: map[*code.Entity]*channelWeights{},
	}
	if s.Target != nil {
		if owner := g.Owner(s.Target); owner != nil && owner.Kind.IsType() {
			s.class = owner
		}
	}
	return s
}

// admit returns the entity's candidate, adding it to the pool if it is new. It
// returns nil for what the target can't or mustn't be offered.
func (s *search) admit(e *code.Entity) *candidate {
	c, known := s.candidateOf[e]
	if known || e == nil {
		return c
	}
	if canonical := e.Canonical(); canonical != e {
		c = s.admit(canonical)
	} else if s.canOffer(e) {
		c = &candidate{Entity: e, owner: s.graph.Owner(e), signals: make([]float32, len(signals))}
		s.pool = append(s.pool, c)
	}
	s.candidateOf[e] = c
	return c
}

func (s *search) canOffer(e *code.Entity) bool {
	if e.Is(code.Hidden) || !s.file(e.File).isInScope {
		return false
	}
	if s.Target == nil {
		return !e.Is(code.Test)
	}
	isOwnModule := e == s.Target.File.Module()
	isAround := e.Kind.Callable() && e.Overlaps(s.Target)
	if s.IsEdit && s.uses(s.Target, e) {
		return false
	}
	return !isOwnModule && !isAround && e != s.Target.Canonical() && s.graph.Linker(e.File).Usable(s.Target, e)
}

// sortByScore orders the candidates best first, and equal ones by place.
func sortByScore(candidates []*candidate) {
	slices.SortFunc(candidates, func(a, b *candidate) int {
		if order := cmp.Compare(b.score, a.score); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
	})
}

// nearness is 1 for a path in the target's folder, and falls with each step
// through the tree of folders that it takes to get there.
func (s *search) nearness(path string) float32 {
	if s.Target == nil {
		return 0
	}
	own := s.Target.File.Path
	shared := strings.LastIndexByte(own[:sharedPrefix(own, path)], '/') + 1
	up, down := strings.Count(own[shared:], "/"), strings.Count(path[shared:], "/")
	// A step up costs half a step down: from a/b, code uses a more often than it uses a/b/c.
	return 1 / (1 + 0.5*float32(up) + float32(down))
}

// entry returns the map's value for the key, adding a zero one if there is none.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	value := m[key]
	if value == nil {
		value = new(V)
		m[key] = value
	}
	return value
}

func firstOf[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// bestOf returns the n items that score highest, keeping the order of equal ones.
func bestOf[T any](items []T, n int, score func(T) float32) []T {
	if len(items) <= n {
		return items
	}
	type scored struct {
		position int
		score    float32
	}
	ranked := make([]scored, len(items))
	for i, item := range items {
		ranked[i] = scored{i, score(item)}
	}
	slices.SortFunc(ranked, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.position-b.position) })
	best := make([]T, n)
	for i := range best {
		best[i] = items[ranked[i].position]
	}
	return best
}

// sortedBest is bestOf in order of score, without the items that score nothing.
func sortedBest[T any](items []T, n int, score func(T) float32) []T {
	best := index.NewTop[T](n)
	for _, item := range items {
		best.Offer(item, score(item))
	}
	return best.Sorted()
}
