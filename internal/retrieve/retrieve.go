// Package retrieve is stages 2 and 3: from a task to seeds, from seeds to a pool
// of candidates, and from the pool to a small reasoning graph.
package retrieve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
)

// Method is a way to rank.
type Method string

// The methods. All but Default are baselines; see docs/evaluation.md.
const (
	Default   Method = "featlens"
	Paper     Method = "paper"
	BM25      Method = "bm25"
	Dense     Method = "dense"
	RepoGraph Method = "repograph"
	File      Method = "file"
	None      Method = "none"
)

// Methods lists every method.
func Methods() []Method { return []Method{Default, Paper, BM25, Dense, RepoGraph, File, None} }

// ParseMethod checks a method's name. The empty name is the default's.
func ParseMethod(name string) (Method, error) {
	if method := cmp.Or(Method(name), Default); slices.Contains(Methods(), method) {
		return method, nil
	}
	return "", fmt.Errorf("unknown method %q; choose one of %s", name, strings.Trim(fmt.Sprint(Methods()), "[]"))
}

// Task is what to retrieve for.
type Task struct {
	Requirement string
	// Target is the masked or planned function, or nil for a task with no place.
	// A planned one has no signature, and may have no name.
	Target *code.Entity
	Limit  int
	Method Method
	// Described returns a model's description of the feature with the ID, or "".
	// It is nil if there are none.
	Described func(id string) string
	// HidesBody is set if the target exists, so that its body was masked.
	HidesBody bool
	Tuning
}

// Tuning is for training and for ablations.
type Tuning struct {
	// Models is nil for the built-in ones.
	Models *Models
	// Without names a part of the default method to switch off.
	Without Part
	// Trace keeps every candidate's signals in the result.
	Trace bool
}

// Part is a part of the default method.
type Part string

// The parts that can be switched off.
const (
	Features   Part = "features"
	Embeddings Part = "embeddings"
	Expansion  Part = "expansion"
	PageRank   Part = "pagerank"
	Ranker     Part = "ranker"
)

// Parts lists every part.
func Parts() []Part { return []Part{Features, Embeddings, Expansion, PageRank, Ranker} }

// Pick is an entity of the reasoning graph.
type Pick struct {
	Entity *code.Entity
	Score  float32
	Why    []string
}

// Feature is a feature that seeded the task.
type Feature struct {
	ID, Description string
	Members         []*code.Entity
}

// Result is a reasoning graph and the way to it.
type Result struct {
	// Picks are best first, with distinct qualified names.
	Picks    []Pick
	Edges    []graph.Edge
	Features []Feature
	// Examples are similar functions that show how the picks are used.
	Examples []*code.Entity
	// Seeds are the features' functions and what they refer to; Pool is all that
	// was considered, best first.
	Seeds, Pool []*code.Entity
	// Traced is the pool with its signals, if the task asked for them.
	Traced []Traced
}

// Retrieve ranks the entities in the view for the task.
func Retrieve(ctx context.Context, view *index.View, g *graph.Graph, task Task) (*Result, error) {
	s := newSearch(view, g, task)
	var err error
	switch task.Method {
	case Paper:
		err = s.rankAsPaper(ctx)
	case BM25:
		s.rankByBM25()
	case Dense:
		err = s.rankByDenseVectors(ctx)
	case RepoGraph:
		s.rankByNeighbourhood()
	case File:
		s.rankByNearness()
	case None:
	default:
		err = s.rank(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s.result(), nil
}

func (s *search) result() *Result {
	result := &Result{Features: s.features, Seeds: s.seeds, Pool: make([]*code.Entity, len(s.nodes))}
	named := map[string]bool{}
	if s.target != nil {
		named[s.graph.Name(s.target)] = true
	}
	var picked []*code.Entity
	for i, n := range s.nodes {
		result.Pool[i] = n.Entity
		if len(picked) == s.Limit {
			continue
		}
		// Twins in several files, such as one for each platform, take one place.
		if name := s.graph.Name(n.Entity); !named[name] {
			named[name] = true
			picked = append(picked, n.Entity)
			result.Picks = append(result.Picks, Pick{n.Entity, n.score, s.reasons(n)})
		}
	}
	result.Edges = s.graph.Among(picked)
	result.Examples = s.examples(picked)
	if s.Trace {
		result.Traced = s.trace()
	}
	return result
}
