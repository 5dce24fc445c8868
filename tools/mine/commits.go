package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/eval"
	"featlens/internal/eval/replay"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// replayCommits is mine for an application.
func (m *signalMiner) replayCommits(ctx context.Context, p project) (rows []byte, err error) {
	number := 0
	// The final forest learns how far to trust the first, so it needs commits that the first never saw.
	const newest = 800
	walk := replay.Walk{Commits: m.commits, Tasks: 6}
	if !m.isFinal {
		walk.Skip = newest
	}
	err = walk.Run(ctx, p.dir, func(commit *replay.Commit) error {
		for _, task := range commit.Tasks {
			number++
			random := rand.New(rand.NewPCG(uint64(text.Hash(commit.ID+task.Function.LocalName())), m.seed))
			asked, err := ask(ctx, random, commit, task)
			if usage.Is(err) || err == nil && asked.dependencies == 0 {
				continue
			}
			if err == nil {
				asked.number = number
				rows, err = m.appendRows(ctx, rows, random, p, asked)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", task.Function.LocalName(), err)
			}
		}
		return nil
	})
	return rows, err
}

// ask puts a task in one of the ways that people do. Most often that is as the benchmark does, which
// leaves the example unvaried.
func ask(ctx context.Context, random *rand.Rand, commit *replay.Commit, task replay.Task) (example, error) {
	percent := func(n int) bool { return random.IntN(100) < n }
	stage := replay.Start
	if percent(9) {
		stage = replay.Midway
	} else if percent(12) && task.Old == nil {
		stage = replay.Stub
	}
	scene, err := commit.Scene(ctx, task, stage)
	if err != nil {
		return example{}, err
	}
	request, form := answer.Request{Target: scene.Target, Requirement: commit.Message}, eval.Name
	after := commit.After.View(index.Scope{WithTests: true})
	switch function := task.Function; {
	case task.Old == nil && eval.IsDocumented(function.Doc) && (percent(15) || stage == replay.Stub):
		request.Requirement = text.Clip(function.Doc, answer.MaxRequirement/2)
	case percent(8) && task.Old == nil:
		request.Requirement = detailed(random, graph.New(after), function, function.Doc, after.Text(function.File.Path))
	case percent(6):
		request.Requirement = withHints(random, commit.Message, scene.Answer)
	case percent(20):
		request.Requirement, _, _ = strings.Cut(commit.Message, "\n")
	}
	switch {
	case task.Old != nil || stage == replay.Stub:
		form = eval.Full
	case percent(4):
		form, request.Target = eval.Unnamed, scene.Path
	case percent(4) && task.Kind == replay.NewFunction:
		form, request.Target = eval.Nowhere, ""
	}
	q, err := answer.NewQuestion(scene.Snapshot, request)
	if err == nil {
		err = q.Mask(ctx)
	}
	if err != nil {
		return example{}, err
	}
	asked := example{Question: q, form: form, kind: 1 + slices.Index(replay.Kinds(), task.Kind), path: scene.Path, used: map[string]bool{}}
	asked.isVaried = stage != replay.Start || request.Target != scene.Target || request.Requirement != commit.Message
	if percent(6) {
		q.History, asked.isVaried = nil, true
	}
	for _, link := range scene.Answer {
		if link.Relation != code.Declares {
			asked.used[q.Graph.Name(link.To)] = true
		}
	}
	asked.dependencies = len(asked.used)
	return asked, after.Err()
}

// withHints writes the requirement of someone who knows roughly what the change will need.
func withHints(random *rand.Rand, message string, answer []code.Link) string {
	subject, _, _ := strings.Cut(message, "\n")
	var words []string
	for _, link := range answer {
		if random.IntN(2) == 0 {
			words = append(words, retold(random, link.To.Name)...)
		}
	}
	return strings.TrimRight(subject, ".") + ". " + strings.Join(words, " ")
}
