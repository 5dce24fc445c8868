package main

import (
	"context"
	"fmt"

	"featlens/internal/code"
	"featlens/internal/eval"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/retrieve"
)

// pairTasks keeps a few large projects from teaching most of the vectors.
const pairTasks = 2500

// minePairs writes a line for each task, of fields that tabs separate: the
// project's number and fold, the task's keys, and each dependency's keys.
func minePairs(ctx context.Context, p project) ([]byte, error) {
	tasks, err := eval.Mining{Limit: pairTasks, Undocumented: true}.Mine(ctx, p.Snapshot)
	if err != nil {
		return nil, err
	}
	view := p.View(index.Scope{})
	g := graph.New(view)
	var lines []byte
	field := func(keys []code.Term) {
		lines = append(lines, '\t')
		for _, key := range keys {
			lines = fmt.Append(lines, key, " ")
		}
	}
	for _, task := range tasks {
		function := view.File(task.Path).CallableAt(task.Line)
		lines = fmt.Append(lines, p.number, " ", p.fold())
		field(retrieve.TaskKeys(task.Requirement, function))
		for _, link := range g.Uses(function) {
			if !link.To.Is(code.Hidden) && link.Relation != code.Declares {
				field(retrieve.EntityKeys(link.To))
			}
		}
		lines = append(lines, '\n')
	}
	return lines, view.Err()
}
