package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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

// DefaultDescriptionTokens leaves a reasoning model room to think before its sentence.
const DefaultDescriptionTokens = 2048

// DescribeJob is the features that have no description yet.
type DescribeJob struct {
	Features, Missing int
	// InputTokens and OutputTokens are estimates for the whole job.
	InputTokens, OutputTokens int

	moment  Moment
	pending [][]*code.Entity
}

// DescribeOptions say how a job runs.
type DescribeOptions struct {
	Model *llm.Client
	// MaxTokens bounds each reply, and Jobs the requests at once. Zero means
	// DefaultDescriptionTokens, and one request.
	MaxTokens, Jobs int
	// Progress may be nil.
	Progress index.Progress
}

// Described is what a job has done.
type Described struct {
	Described int
	Spent     llm.Spent
}

// PlanDescriptions finds what is left to describe. It contacts and creates nothing.
func (e *Engine) PlanDescriptions(ctx context.Context) (*DescribeJob, error) {
	store, err := storedDescriptions()
	if err != nil {
		return nil, err
	}
	return At(ctx, e, feature.Default, func(m Moment) (*DescribeJob, error) {
		view, err := m.View(ctx, index.Scope{}, nil)
		if err != nil {
			return nil, err
		}
		job, seen := &DescribeJob{moment: m}, map[string]bool{}
		for _, f := range view.Features() {
			members := view.Members(f)
			id, description := feature.ID(members), ""
			if store != nil {
				description, err = store.Get(id)
			}
			if err = cmp.Or(err, ctx.Err(), view.Err()); err != nil {
				return nil, err
			}
			if job.Features++; description == "" && !seen[id] {
				seen[id], job.pending = true, append(job.pending, members)
			}
		}
		return job, job.estimate()
	})
}

// estimate counts the tokens of an even sample, since a job can be very large.
func (j *DescribeJob) estimate() error {
	const sampleSize = 300
	j.Missing = len(j.pending)
	j.OutputTokens = j.Missing * descriptions.TypicalTokens
	sampled, tokens, texts := min(j.Missing, sampleSize), 0, &recentTexts{moment: j.moment}
	for i := range sampled {
		request, err := texts.request(j.pending[i*j.Missing/sampled])
		if err != nil {
			return err
		}
		tokens += prompt.Tokens(descriptions.Instructions + request)
	}
	j.InputTokens = tokens * j.Missing / max(sampled, 1)
	return nil
}

// recentTexts keeps the lines of a few files, since features come folder by folder.
type recentTexts struct {
	moment Moment
	lines  map[string][]string
}

func (t *recentTexts) request(members []*code.Entity) (string, error) {
	const maxFiles = 64
	var functions []descriptions.Function
	for _, e := range members {
		path := e.File.Path
		if t.lines[path] == nil {
			content, err := t.moment.Text(path)
			if err != nil {
				return "", err
			}
			if t.lines == nil || len(t.lines) == maxFiles {
				t.lines = map[string][]string{}
			}
			t.lines[path] = strings.Split(string(content), "\n")
		}
		lines := t.lines[path]
		language, _ := t.moment.Languages.Of(path)
		own := lines[min(int(e.Start)-1, len(lines)):min(int(e.End), len(lines))]
		functions = append(functions, descriptions.Function{Name: e.LocalName(), Fence: language.Fence(path), Source: strings.Join(own, "\n")})
	}
	return descriptions.Request(functions), nil
}

// maxFailuresInARow tells a model that is out of order from a few hard features.
const maxFailuresInARow = 5

// describer is a job while it runs.
type describer struct {
	DescribeOptions
	store *descriptions.Store
	total int

	mu             sync.Mutex
	done           Described
	failed, inARow int
	lastFailure    error
}

// Run describes the features, and stores each description as it arrives. It
// returns what it has done even with an error.
func (j *DescribeJob) Run(ctx context.Context, options DescribeOptions) (Described, error) {
	data, err := apply.DataFolder()
	if err != nil {
		return Described{}, err
	}
	d := &describer{DescribeOptions: options, total: j.Missing}
	if d.store, err = descriptions.Create(data); err != nil {
		return Described{}, err
	}
	defer d.store.Close()
	// Trouble stops new requests, but those under way are paid for, so they finish.
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(options.Jobs, 1))
	texts := &recentTexts{moment: j.moment}
	// Features that always fail gather at the head of the list. A run that always
	// began there would give up before it reached the others.
	start := rand.IntN(len(j.pending) + 1)
	for _, members := range slices.Concat(j.pending[start:], j.pending[:start]) {
		if running.Err() != nil {
			break
		}
		request, err := texts.request(members)
		if err != nil {
			d.note(err)
			continue
		}
		group.Go(func() error {
			if running.Err() != nil {
				return nil
			}
			return d.describe(ctx, feature.ID(members), request)
		})
	}
	if err = cmp.Or(group.Wait(), ctx.Err()); err == nil && d.failed > 0 {
		err = fmt.Errorf("%d of %d features got no description, and another run will try only those; the last failure: %w", d.failed, d.total, d.lastFailure)
	}
	return d.done, err
}

// describe returns an error only if the whole job must stop.
func (d *describer) describe(ctx context.Context, id, request string) error {
	// Another process may have got there first.
	if description, err := d.store.Get(id); err != nil || description != "" {
		return err
	}
	maxTokens := cmp.Or(d.MaxTokens, DefaultDescriptionTokens)
	reply, err := d.Model.Ask(ctx, llm.Request{System: descriptions.Instructions, Turns: []string{request}, MaxTokens: maxTokens})
	description := descriptions.FromReply(generate.WithoutReasoning(generate.Normalised(reply.Text)))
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
	if d.Progress != nil {
		d.Progress(d.done.Described+d.failed, d.total)
	}
}
