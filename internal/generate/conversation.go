package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"featlens/internal/apply"
	"featlens/internal/llm"
	"featlens/internal/usage"
)

// DefaultReplyTokens leaves a reasoning model room to think before its function.
const DefaultReplyTokens = 8192

// Options say how a model is asked.
type Options struct {
	Model *llm.Client
	// MaxTokens bounds each reply, and is zero for DefaultReplyTokens.
	MaxTokens int
	// Repair allows one more request for code that can't be used or is wrong, and one
	// for a failing test.
	Repair bool
	// Warn, if set, hears of trouble that doesn't stop the work.
	Warn func(message string)
}

// WriteOptions say how a generation gets into its file.
type WriteOptions struct {
	Options
	// Replace allows a real body to be overwritten.
	Replace bool
	// Test is nil for none.
	Test *apply.Test
}

// conversation is the requests for one function.
type conversation struct {
	*Task
	Options
	spent llm.Spent
	// last is the model's latest reply.
	last llm.Reply
	// showsIncomplete gives a diff even for a reply that ended abnormally. That suits a
	// refused write, but not a diff that may be on its way to git apply.
	showsIncomplete bool
}

// Generate has a model write the function, and changes no file. A reply that can't be
// used is no error, but a generation with a Fault.
func (t *Task) Generate(ctx context.Context, options Options) (*Generation, error) {
	return (&conversation{Task: t, Options: options}).generate(ctx)
}

// Messages returns what Generate first sends to a model.
func (t *Task) Messages() (system, request string) {
	return t.instructions(), t.request()
}

// generate asks for the function, and once more if that may help.
func (c *conversation) generate(ctx context.Context) (*Generation, error) {
	if err := c.checkRoom(cmp.Or(c.MaxTokens, DefaultReplyTokens)); err != nil {
		return nil, err
	}
	first, err := c.ask(ctx, c.request())
	if err != nil || !c.Repair || first.faults() == 0 && len(first.doubts) == 0 || c.last.Problem != "" && !c.last.Retry {
		return first, err
	}
	turns := c.repairTurns(first, complaint(first))
	if c.last.Retry {
		turns = turns[:1] // The server failed, so the model has nothing to correct.
	}
	second, err := c.ask(ctx, turns...)
	switch first.Spent = c.spent; {
	case err != nil && (first.Problem != "" || ctx.Err() != nil):
		return nil, err
	case err != nil:
		c.warn("the repair request failed: " + err.Error())
	case second.faults() <= first.faults():
		return second, nil
	}
	return first, nil
}

func (c *conversation) warn(message string) {
	if c.Warn != nil {
		c.Warn(message)
	}
}

func (c *conversation) repairTurns(earlier *Generation, complaint string) []string {
	return []string{c.request(), cmp.Or(earlier.Reply, "(nothing)"), complaint} // Some APIs refuse an empty turn.
}

func (c *conversation) ask(ctx context.Context, turns ...string) (*Generation, error) {
	reply, err := c.Model.Ask(ctx, llm.Request{System: c.instructions(), Turns: turns, MaxTokens: cmp.Or(c.MaxTokens, DefaultReplyTokens)})
	if err != nil {
		return nil, err
	}
	c.last = reply
	c.spent.Add(reply.Spent)
	g, err := c.Read(ctx, reply.Text)
	switch {
	case err != nil:
		return nil, err
	case reply.Problem == "":
	case c.showsIncomplete && g.Problem == "":
		g.Flaws = append(g.Flaws, reply.Problem)
	default:
		g = c.unusable(reply.Problem)
	}
	g.Reply, g.Spent = strings.TrimSpace(WithoutReasoning(reply.Text)), c.spent
	return g, nil
}

// Write is Generate, and then puts a function with no Fault in its file. A failing test
// gets one repair request. Once a model has replied, the generation is returned even
// with an error, and the file is then as it was.
func (t *Task) Write(ctx context.Context, writer *apply.Writer, options WriteOptions) (*Generation, error) {
	if old := t.draft.Target; old != nil && !options.Replace && t.draft.HasRealBody(old) {
		return nil, usage.Errorf("%s already has a body; add --replace to change it, or leave out --write to get a diff", t.Target.Name)
	}
	if err := writer.Check(t.Target.Path); err != nil {
		return nil, err
	}
	c := &conversation{Task: t, Options: options.Options, showsIncomplete: true}
	g, err := c.generate(ctx)
	if err != nil || g.faults() > 0 || g.Diff == "" && options.Test == nil {
		return g, err
	}
	var test func(context.Context) error
	if options.Test != nil {
		test = options.Test.Run
	}
	err = writer.Write(ctx, g.Change, test)
	if failure, failed := errors.AsType[*apply.TestFailure](err); failed && c.Repair {
		c.warn("the test " + failure.How + "; asking for a repair")
		var repaired *Generation
		repaired, err = c.ask(ctx, c.repairTurns(g, testComplaint(failure))...)
		if g.Spent = c.spent; err != nil {
			return g, err
		}
		if err = failure; repaired.faults() == 0 && repaired.Diff != g.Diff {
			g, err = repaired, writer.Write(ctx, repaired.Change, test)
		}
	}
	g.Written = err == nil
	switch {
	case errors.Is(err, apply.ErrChangedMeanwhile):
		err = fmt.Errorf("%s changed meanwhile, so nothing was written; run generate again", g.Change.Path)
	case errors.As(err, new(*apply.TestFailure)):
		err = fmt.Errorf("the change to %s wasn't kept, because %w", g.Change.Path, err)
	}
	return g, err
}
