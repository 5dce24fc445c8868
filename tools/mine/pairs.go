package main

import (
	"cmp"
	"context"
	"fmt"

	"featlens/internal/code"
	"featlens/internal/eval"
	"featlens/internal/graph"
	"featlens/internal/history"
	"featlens/internal/index"
	"featlens/internal/retrieve"
	"featlens/internal/text"
)

// pairTasks keeps a few large projects from teaching most of the vectors.
const pairTasks = 2500

// minePairs writes a line for each task, of fields that tabs separate: the
// project's number and fold, the task's keys, and each dependency's keys.
func minePairs(ctx context.Context, p project) ([]byte, error) {
	view := p.View(index.Scope{})
	g := graph.New(view)
	var lines []byte
	field := func(keys []code.Term) {
		lines = append(lines, '\t')
		for _, key := range keys {
			lines = fmt.Append(lines, key, " ")
		}
	}
	add := func(task []code.Term, function *code.Entity, counts func(used *code.Entity) bool) {
		lines = fmt.Append(lines, p.number, " ", p.fold())
		field(task)
		for _, link := range g.BodyUses(function) {
			if !link.To.Is(code.Hidden) && counts(link.To) {
				field(retrieve.EntityKeys(link.To))
			}
		}
		lines = append(lines, '\n')
	}
	if p.isApplication {
		err := eachChange(ctx, p, view, add)
		return lines, cmp.Or(err, view.Err())
	}
	tasks, err := eval.Mining{Limit: pairTasks, Undocumented: true}.Mine(ctx, p.Snapshot)
	for _, task := range tasks {
		function := view.File(task.Path).CallableAt(task.Line)
		add(retrieve.TaskKeys(task.Requirement, function), function, func(*code.Entity) bool { return true })
	}
	return lines, cmp.Or(err, view.Err())
}

// eachChange visits the functions that recent commits changed, with each commit's message as the task. What
// counts is what the commit began to use there and the function still does, so no commit needs replaying.
func eachChange(ctx context.Context, p project, view *index.View, visit func([]code.Term, *code.Entity, func(*code.Entity) bool)) error {
	log, err := p.History(ctx)
	if err != nil {
		return err
	}
	for _, commit := range log.Commits {
		terms := make([]code.Term, commit.Terms.Len())
		for i := range terms {
			terms[i] = commit.Terms.At(i)
		}
		for _, change := range commit.Changes {
			if !view.InScope(change.Path) || commit.Sources > history.MaxSources/4 {
				continue
			}
			for _, site := range change.Sites {
				if function := site.Function(view.File(change.Path)); function != nil {
					visit(retrieve.MessageKeys(terms, function), function, func(used *code.Entity) bool { return site.Touches(text.Hash(used.Name)) })
				}
			}
		}
	}
	return nil
}
