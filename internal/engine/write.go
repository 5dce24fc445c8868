package engine

import (
	"context"
	"errors"
	"fmt"

	"featlens/internal/answer"
	"featlens/internal/apply"
	"featlens/internal/generate"
	"featlens/internal/usage"
)

// WriteOptions say how a generation gets into its file.
type WriteOptions struct {
	// Replace allows a real body to be overwritten.
	Replace bool
	// Test is nil for none.
	Test *apply.Test
}

// Write is Generate, and then puts the function in its file. A failing test
// gets one repair request. Once a model has replied, the generation is returned
// even with an error, and the file is then as it was.
func (e *Engine) Write(ctx context.Context, request answer.Request, options GenerateOptions, write WriteOptions) (*Generation, error) {
	a, err := e.assign(ctx, request)
	if err != nil {
		return nil, err
	}
	if !write.Replace && a.hasRealBody() {
		return nil, usage.Errorf("%s already has a body; add --replace to overwrite it, or leave out --write to get a diff", a.Target.Name)
	}
	writer, err := e.writer()
	if err == nil {
		err = writer.Check(a.Target.Path)
	}
	if err != nil {
		return nil, err
	}
	c := a.converse(options)
	g, err := c.firstDraft(ctx)
	if err != nil || g.Problem != "" || g.Diff == "" && write.Test == nil {
		return g, err
	}
	var test func(context.Context) error
	if write.Test != nil {
		test = write.Test.Run
	}
	err = writer.Write(ctx, g.Change, test)
	if failure, failed := errors.AsType[*apply.TestFailure](err); failed && options.Repair {
		e.options.Warn("the test " + failure.How + "; asking for a repair")
		var repaired *Generation
		if repaired, err = c.repair(ctx, g, generate.RepairTest(failure)); err != nil {
			return g, err
		}
		if err = failure; repaired.Problem == "" && repaired.Diff != g.Diff {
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
