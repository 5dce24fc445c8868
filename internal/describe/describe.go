// Package describe has a model write a sentence for each feature that has none.
package describe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"featlens/internal/apply"
	"featlens/internal/code"
	"featlens/internal/descriptions"
	"featlens/internal/feature"
	"featlens/internal/generate"
	"featlens/internal/index"
	"featlens/internal/llm"
	"featlens/internal/prompt"
)

// DefaultTokens leaves a reasoning model room to think before its sentence.
const DefaultTokens = 2048

// Job is the features that have no description yet.
type Job struct {
	Features, Missing int
	// InputTokens and OutputTokens are estimates for the whole job.
	InputTokens, OutputTokens int

	snapshot *index.Snapshot
	pending  [][]*code.Entity
}

// Options say how a job runs.
type Options struct {
	Model *llm.Client
	// MaxTokens bounds each reply, and Jobs the requests at once.
	MaxTokens, Jobs int
	Progress        index.Progress
}

// Outcome is what a job has done.
type Outcome struct {
	Described int
	Spent     llm.Spent
}

// Plan finds what is left to describe. It contacts and creates nothing.
func Plan(ctx context.Context, snapshot *index.Snapshot) (*Job, error) {
	store, err := snapshot.Descriptions.Store()
	if err != nil {
		return nil, err
	}
	view, job, seen := snapshot.View(index.Scope{}), &Job{snapshot: snapshot}, map[string]bool{}
	for _, f := range view.Features() {
		id, description := f.ID(), ""
		if store != nil {
			description, err = store.Get(id)
		}
		if job.Features++; description == "" && !seen[id] {
			seen[id], job.pending = true, append(job.pending, view.Members(f))
		}
		if err = cmp.Or(err, ctx.Err(), view.Err()); err != nil {
			return nil, err
		}
	}
	return job, job.estimate()
}

// estimate counts the tokens of an even sample, since a job can be very large.
func (j *Job) estimate() error {
	const sampleSize = 300
	j.Missing = len(j.pending)
	j.OutputTokens = j.Missing * TypicalTokens
	sampled, tokens := min(j.Missing, sampleSize), 0
	for i := range sampled {
		turn, err := request(j.snapshot, j.pending[i*j.Missing/sampled])
		if err != nil {
			return err
		}
		tokens += prompt.Tokens(Instructions + turn)
	}
	j.InputTokens = tokens * j.Missing / max(sampled, 1)
	return nil
}

// maxFailuresInARow stops a job whose server is down, and lets it go on past a few
// features that the model fails on.
const maxFailuresInARow = 5

// describer is a job while it runs.
type describer struct {
	Options
	store *descriptions.Store
	total int

	mu             sync.Mutex
	done           Outcome
	failed, inARow int
	lastFailure    error
}

// Run describes the features, and stores each description as it arrives. It
// returns what it has done even with an error.
func (j *Job) Run(ctx context.Context, options Options) (Outcome, error) {
	data, err := apply.DataFolder()
	if err != nil {
		return Outcome{}, err
	}
	d := &describer{Options: options, total: j.Missing}
	if d.store, err = descriptions.Create(data); err != nil {
		return Outcome{}, err
	}
	defer d.store.Close()
	// An error stops new requests. Those under way are paid for, so they may finish.
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(options.Jobs)
	// The start is random because features that always fail stay pending. Several at the
	// head of the list would make every run give up before it reached the others.
	start := rand.IntN(len(j.pending) + 1)
	for _, members := range slices.Concat(j.pending[start:], j.pending[:start]) {
		if running.Err() != nil {
			break
		}
		turn, err := request(j.snapshot, members)
		if err != nil {
			d.note(err)
			continue
		}
		group.Go(func() error {
			if running.Err() != nil {
				return nil
			}
			return d.describe(ctx, feature.ID(members), turn)
		})
	}
	if err = cmp.Or(group.Wait(), ctx.Err()); err == nil && d.failed > 0 {
		err = fmt.Errorf("%d of %d features got no description, and another run will try only those; the last failure: %w",
			d.failed, d.total, d.lastFailure)
	}
	return d.done, err
}

// describe returns an error only if the whole job must stop.
func (d *describer) describe(ctx context.Context, id, turn string) error {
	// Another process may have got there first.
	if description, err := d.store.Get(id); err != nil || description != "" {
		return err
	}
	reply, err := d.Model.Ask(ctx, llm.Request{System: Instructions, Turns: []string{turn}, MaxTokens: d.MaxTokens})
	description := FromReply(generate.WithoutReasoning(generate.Normalised(reply.Text)))
	switch {
	case ctx.Err() != nil && err != nil:
		return ctx.Err()
	case err != nil:
	case reply.Problem != "":
		err = errors.New(reply.Problem)
	case description == "":
		err = errors.New("the reply is empty")
	default:
		if err := d.store.Add(id, description, d.Model.Name()); err != nil {
			return err
		}
	}
	d.note(err)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done.Spent.Add(reply.Spent)
	if d.inARow++; err == nil {
		d.inARow = 0
	} else if d.inARow >= maxFailuresInARow {
		return fmt.Errorf("stopped after %d failures in a row; the last: %w", d.inARow, err)
	}
	return nil
}

// note counts one feature's outcome.
func (d *describer) note(failure error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if failure == nil {
		d.done.Described++
	} else {
		d.failed, d.lastFailure = d.failed+1, failure
	}
	d.Progress(d.done.Described+d.failed, d.total)
}
