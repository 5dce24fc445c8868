package engine

import (
	"context"

	"featlens/internal/answer"
	"featlens/internal/browse"
	"featlens/internal/describe"
	"featlens/internal/history"
	"featlens/internal/index"
	"featlens/internal/plan"
	"featlens/internal/plan/rank"
	"featlens/internal/retrieve"
	"featlens/internal/target"
)

// Refresh brings the index up to date.
func (e *Engine) Refresh(ctx context.Context) error {
	defer e.index(retrieve.Default).StartHistory(ctx)()
	_, err := index.Ask(ctx, e.index(retrieve.Default), func(s *index.Snapshot) (*history.Log, error) { return s.History(ctx) })
	return err
}

// withAnswer answers a request and makes something of the answer, both from one snapshot.
func withAnswer[T any](ctx context.Context, e *Engine, request answer.Request, use func(*answer.Answer) (T, error)) (none T, err error) {
	// A bad request shouldn't wait for the index.
	if err := request.Check(); err != nil {
		return none, err
	}
	request.Dir = e.dir
	return index.Ask(ctx, e.index(request.Method), func(snapshot *index.Snapshot) (T, error) {
		a, err := answer.For(ctx, snapshot, request)
		if err != nil {
			return none, err
		}
		return use(a)
	})
}

// Context says what a function should reuse.
func (e *Engine) Context(ctx context.Context, request answer.Request) (*answer.Answer, error) {
	return withAnswer(ctx, e, request, func(a *answer.Answer) (*answer.Answer, error) { return a, nil })
}

// Plan says where a change goes.
func (e *Engine) Plan(ctx context.Context, request plan.Request) (*plan.Plan, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	go rank.BuiltIn()
	return index.Ask(ctx, e.index(retrieve.Default), func(snapshot *index.Snapshot) (*plan.Plan, error) {
		return plan.For(ctx, snapshot, request)
	})
}

// Explain is Context with the steps that led to the answer.
func (e *Engine) Explain(ctx context.Context, request answer.Request) (*browse.Reasoning, error) {
	return withAnswer(ctx, e, request, browse.Explain)
}

// Features lists the features of the code that isn't tests.
func (e *Engine) Features(ctx context.Context, query browse.FeatureQuery) (*browse.FeaturePage, error) {
	return index.Ask(ctx, e.index(retrieve.Default), func(snapshot *index.Snapshot) (*browse.FeaturePage, error) {
		return browse.Features(ctx, snapshot, query)
	})
}

// FeatureMap maps the repository.
func (e *Engine) FeatureMap(ctx context.Context) (*browse.FeatureMap, error) {
	return index.Ask(ctx, e.index(retrieve.Default), func(snapshot *index.Snapshot) (*browse.FeatureMap, error) {
		return browse.Map(ctx, snapshot)
	})
}

// PlanMap is FeatureMap with a plan on it.
func (e *Engine) PlanMap(ctx context.Context, request plan.Request) (*browse.FeatureMap, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	return index.Ask(ctx, e.index(retrieve.Default), func(snapshot *index.Snapshot) (*browse.FeatureMap, error) {
		return browse.MapWithPlan(ctx, snapshot, request)
	})
}

// Inspect returns an entity and what surrounds it.
func (e *Engine) Inspect(ctx context.Context, name string) (*browse.Inspection, error) {
	return index.Ask(ctx, e.index(retrieve.Default), func(snapshot *index.Snapshot) (*browse.Inspection, error) {
		return browse.Inspect(ctx, snapshot, e.dir, name)
	})
}

// PlanDescriptions finds the features that no model has described yet.
func (e *Engine) PlanDescriptions(ctx context.Context) (*describe.Job, error) {
	return index.Ask(ctx, e.index(retrieve.Default), func(snapshot *index.Snapshot) (*describe.Job, error) {
		return describe.Plan(ctx, snapshot)
	})
}

// CompleteTarget returns the targets that start with what was typed.
func (e *Engine) CompleteTarget(ctx context.Context, typed string) ([]string, error) {
	return target.Complete(ctx, e.IndexConfig(retrieve.Default), e.dir, typed)
}
