package retrieve

import (
	"cmp"
	"context"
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
	view     *index.View
	graph    *graph.Graph
	question *question

	// target is nil for a task with no place, and class for a target in none.
	target, class *code.Entity

	features []Feature
	seeds    []*code.Entity
	voters   []*voter
	voterOf  map[*code.Entity]*voter
	ballot   ballot
	// bestText is the BM25 score of the voter that is most like the task.
	bestText float32

	nodes []*node
	// nodeOf holds nil for an entity that can't be offered.
	nodeOf map[*code.Entity]*node
	// reachOf holds how the target could come by a type, a module or an import.
	reachOf map[*code.Entity]*reach
	files   map[*code.File]*fileReach

	// shared holds the signals that are the same for every node.
	shared      Signals
	pairVector  embed.Vector
	clauses     []clause
	ownerWords  map[*code.Entity][4]float32
	fileReaders map[string]float32
}

// node is a candidate.
type node struct {
	*code.Entity
	owner   *code.Entity
	signals Signals
	// preference is the first score and score the last, both from 0 to 1.
	preference, score float32
	// cosines are with each clause of the requirement.
	cosines [maxClauses]float32
	// users are the voters that refer to it.
	users []*voter
	// source is the pick that brought it into the pool, if one did.
	source *code.Entity
	// why is a baseline's reason.
	why string
}

func newSearch(view *index.View, g *graph.Graph, task Task) *search {
	s := &search{
		Task: task, view: view, graph: g, target: task.Target,
		question: newQuestion(view, task.Requirement, task.Target),
		voterOf:  map[*code.Entity]*voter{}, nodeOf: make(map[*code.Entity]*node, 512),
		reachOf: map[*code.Entity]*reach{}, files: map[*code.File]*fileReach{}, ownerWords: map[*code.Entity][4]float32{},
	}
	if s.Models == nil {
		s.Models = builtInModels()
	}
	if s.target != nil {
		if owner := g.Owner(s.target); owner != nil && owner.Kind.IsType() {
			s.class = owner
		}
	}
	return s
}

// admit returns the entity's node, adding it to the pool if it is new. It
// returns nil for what the target can't or mustn't be offered.
func (s *search) admit(e *code.Entity) *node {
	n, known := s.nodeOf[e]
	if known || e == nil {
		return n
	}
	if canonical := e.Canonical(); canonical != e {
		n = s.admit(canonical)
	} else if s.canOffer(e) {
		n = &node{Entity: e, owner: s.graph.Owner(e)}
		s.nodes = append(s.nodes, n)
	}
	s.nodeOf[e] = n
	return n
}

func (s *search) canOffer(e *code.Entity) bool {
	if e.Is(code.Hidden) || s.file(e.File).isForbidden {
		return false
	}
	if s.target == nil {
		return true
	}
	isOwnModule := e == s.target.File.Module()
	return !isOwnModule && e != s.target.Canonical() && s.graph.Linker(e.File).Usable(s.target, e)
}

// rank is the default method.
func (s *search) rank(ctx context.Context) error {
	matches := s.question.Best(matchesKept, s.favour)
	if s.Without != Features && s.Without != Embeddings {
		if err := s.seedFromFeatures(ctx); err != nil {
			return err
		}
	}
	s.admitMatches(matches)
	s.enlistVoters(matches.Callables)
	if s.Without != Expansion {
		s.expandFromPlace()
	}
	s.vote()
	s.describeTask()
	s.prefer(s.nodes)
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.Without != Expansion {
		s.sortBy(func(n *node) float32 { return n.preference })
		known := len(s.nodes)
		s.expandFromPicks()
		s.prefer(s.nodes[known:])
	}
	s.sortBy(func(n *node) float32 { return n.preference })
	s.decide()
	return nil
}

// sortBy orders the nodes best first, and equal ones by place.
func (s *search) sortBy(score func(*node) float32) { sortNodes(s.nodes, score) }

func sortNodes(nodes []*node, score func(*node) float32) {
	slices.SortFunc(nodes, func(a, b *node) int {
		if order := cmp.Compare(score(b), score(a)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
	})
}

// nearness is 1 for a path in the target's folder, and falls with each step
// through the tree of folders that it takes to get there.
func (s *search) nearness(path string) float32 {
	if s.target == nil {
		return 0
	}
	own := s.target.File.Path
	shared := strings.LastIndexByte(own[:sharedPrefix(own, path)], '/') + 1
	up, down := strings.Count(own[shared:], "/"), strings.Count(path[shared:], "/")
	// Code leans on its parents' folders more than on its cousins'.
	return 1 / (1 + 0.5*float32(up) + float32(down))
}

func (s *search) favour(path string) float32 { return 1 + s.nearness(path) }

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
