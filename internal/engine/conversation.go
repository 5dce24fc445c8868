package engine

import (
	"cmp"
	"context"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/generate"
	"featlens/internal/llm"
)

// DefaultReplyTokens leaves a reasoning model room to think before its function.
const DefaultReplyTokens = 8192

// GenerateOptions say how a model is asked.
type GenerateOptions struct {
	Model *llm.Client
	// MaxTokens bounds each reply, and is zero for DefaultReplyTokens.
	MaxTokens int
	// Repair allows one more request for code that can't be used or that invents
	// names, and one for a failing test.
	Repair bool
}

// Generate has a model write the function, and changes no file. A reply that
// can't be used is no error, but a generation with a Problem.
func (e *Engine) Generate(ctx context.Context, request answer.Request, options GenerateOptions) (*Generation, error) {
	a, err := e.assign(ctx, request)
	if err != nil {
		return nil, err
	}
	return a.converse(options).firstDraft(ctx)
}

// GenerateFor is Generate with the context already retrieved.
func (e *Engine) GenerateFor(ctx context.Context, found *answer.Answer, options GenerateOptions) (*Generation, error) {
	a, err := e.newAssignment(found)
	if err != nil {
		return nil, err
	}
	return a.converse(options).firstDraft(ctx)
}

// conversation is the requests for one function.
type conversation struct {
	*assignment
	GenerateOptions
	task  string
	spent llm.Spent
	// isHopeless is set after a reply whose problem another request would meet again.
	isHopeless bool
}

func (a *assignment) converse(options GenerateOptions) *conversation {
	target := a.Masked
	function := generate.Function{Name: target.Name, Signature: target.Signature, Owner: target.Receiver, Fence: a.language.Fence(target.File.Path)}
	if owner := target.Enclosing(); owner.Kind.IsType() {
		function.Owner = owner.Name
	}
	return &conversation{assignment: a, GenerateOptions: options, task: generate.Request(a.Context, a.Request.Requirement, function)}
}

// firstDraft asks for the function, and for a repair if that may help.
func (c *conversation) firstDraft(ctx context.Context) (*Generation, error) {
	first, err := c.draft(ctx, c.task)
	if err != nil || !c.Repair || c.isHopeless || first.Problem == "" && len(first.Invented) == 0 {
		return first, err
	}
	complaint := generate.RepairProblem(first.Problem)
	if first.Problem == "" {
		complaint = generate.RepairNames(first.Invented)
	}
	second, err := c.repair(ctx, first, complaint)
	switch {
	case err != nil && (first.Problem != "" || ctx.Err() != nil):
		return nil, err
	case err != nil:
		c.engine.options.Warn("the repair request failed: " + err.Error())
	case first.Problem != "" || second.Problem == "" && len(second.Invented) <= len(first.Invented):
		return second, nil
	}
	return first, nil
}

// repair shows the model its earlier reply and what is wrong with it. Both
// generations then count all that was spent.
func (c *conversation) repair(ctx context.Context, earlier *Generation, complaint string) (*Generation, error) {
	defer func() { earlier.Spent = c.spent }()
	// Some APIs refuse an empty turn.
	return c.draft(ctx, c.task, cmp.Or(earlier.Reply, "(nothing)"), complaint)
}

func (c *conversation) draft(ctx context.Context, turns ...string) (*Generation, error) {
	instructions := generate.Instructions(c.language.Fence(c.Target.Path))
	reply, err := c.Model.Ask(ctx, llm.Request{System: instructions, Turns: turns, MaxTokens: cmp.Or(c.MaxTokens, DefaultReplyTokens)})
	if err != nil {
		return nil, err
	}
	c.spent.Add(reply.Spent)
	c.isHopeless = reply.Problem != "" && !reply.Retry
	g := c.unusable(reply.Problem)
	if reply.Problem == "" {
		if g, err = c.read(ctx, generate.Candidates(reply.Text, c.Masked.Name)); err != nil {
			return nil, err
		}
	}
	g.Reply, g.Spent = strings.TrimSpace(generate.WithoutReasoning(reply.Text)), c.spent
	return g, nil
}
