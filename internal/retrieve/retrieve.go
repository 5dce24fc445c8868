// Package retrieve finds what a function should reuse. It gathers a pool of
// candidates around a task, measures them and ranks them; see docs/ranking.md.
package retrieve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/history"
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
	// IsEdit is set if the target has its real body. What that uses already is not offered.
	IsEdit bool
	// History is nil for a task that must be blind to it.
	History *history.Log
}

// Pick is an entity of the reasoning graph.
type Pick struct {
	Entity *code.Entity
	// Score is the chance that the target uses it. A baseline's only gives the order.
	Score float32
	// Weak marks the tail of picks that are unlikely to be used. A baseline marks none.
	Weak bool
	Why  []string
}

// Feature is a feature that seeded the task.
type Feature struct {
	ID, Description string
	Members         []*code.Entity
}

// Result is a reasoning graph, with the seeds and the pool that it came from.
type Result struct {
	// Picks are best first, with distinct qualified names.
	Picks    []Pick
	Edges    []graph.Edge
	Features []Feature
	// Examples are similar functions that show how the picks are used.
	Examples []*code.Entity
	// Siblings are the types most like the target's, if that doesn't exist yet, and Base is what
	// it likely derives from, or nil. The Examples then start with the siblings' methods.
	Siblings []*code.Entity
	Base     *code.Entity
	// Seeds are the features' functions and what they refer to; Pool is all that
	// was considered, best first.
	Seeds, Pool []*code.Entity
	// Signals holds a row for each entity of Pool. Only the first Finalists have more than the EarlySignals.
	Signals [][]float32
}

// Retrieve ranks the entities in the view for the task.
func (r Ranker) Retrieve(ctx context.Context, view *index.View, g *graph.Graph, task Task) (*Result, error) {
	s := newSearch(r, view, g, task)
	rank := s.rankAsBaseline
	if cmp.Or(task.Method, Default) == Default {
		rank = s.rankBySteps
	}
	if err := rank(ctx); err != nil {
		return nil, err
	}
	return s.result(), nil
}

func (s *search) rankBySteps(ctx context.Context) error {
	if err := s.embedForFeatures(ctx); err != nil {
		return err
	}
	for _, step := range s.ranker.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		step.run(s)
	}
	return nil
}

func (s *search) result() *Result {
	result := &Result{Features: s.features, Seeds: s.seeds, Pool: make([]*code.Entity, len(s.pool)), Signals: rowsOf(s.pool)}
	named := map[string]bool{}
	if s.Target != nil {
		named[s.graph.Name(s.Target)] = true
	}
	var picked []*code.Entity
	for i, c := range s.pool {
		result.Pool[i] = c.Entity
		if len(picked) == s.Limit {
			continue
		}
		// Definitions of one name in several files, such as one for each platform, count once.
		if name := s.graph.Name(c.Entity); !named[name] {
			named[name] = true
			picked = append(picked, c.Entity)
			result.Picks = append(result.Picks, Pick{c.Entity, c.score, c.isWeak, s.reasons(c)})
		}
	}
	result.Edges = s.graph.Among(picked)
	if result.Examples = s.examples(picked); s.class != nil && s.class.IsPlanned() {
		result.Base = s.kin.base
		for _, sibling := range s.kin.siblings {
			result.Siblings = append(result.Siblings, sibling.Entity)
		}
		methods := firstOf(s.siblingMethods(), maxExamples)
		others := slices.DeleteFunc(result.Examples, func(e *code.Entity) bool { return slices.Contains(methods, e) })
		result.Examples = firstOf(slices.Concat(methods, others), maxExamples+1)
	}
	return result
}
