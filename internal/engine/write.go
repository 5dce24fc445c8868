package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"featlens/internal/generate"
)

// WriteOptions say how a generation gets into its file.
type WriteOptions struct {
	// Replace allows a real body to be overwritten.
	Replace bool
	// Test is nil for none.
	Test *generate.Test
}

// dataFolder returns where the user's own data is kept, as opposed to caches.
func dataFolder() (string, error) {
	if dir := os.Getenv("FEATLENS_DATA"); dir != "" {
		return filepath.Abs(dir)
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "featlens"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding the data folder: %w; set FEATLENS_DATA", err)
	}
	return filepath.Join(home, ".local", "share", "featlens"), nil
}

func (e *Engine) writer() (*generate.Writer, error) {
	data, err := dataFolder()
	return generate.NewWriter(e.root, data, e.options.Warn), err
}

// Recover takes back a write that was still on trial when its process was killed.
func (e *Engine) Recover() error {
	if writer, err := e.writer(); err == nil {
		return writer.Recover()
	}
	return nil // With no data folder, nothing was ever written.
}

// Write is Generate, and then puts the function in its file. A failing test
// gets one repair request. Once a model has replied, the generation is returned
// even with an error, and the file is then as it was.
func (e *Engine) Write(ctx context.Context, request Request, options GenerateOptions, write WriteOptions) (*Generation, error) {
	a, err := e.assign(ctx, request)
	if err != nil {
		return nil, err
	}
	if !write.Replace && a.hasRealBody() {
		return nil, badRequest("%s already has a body; add --replace to overwrite it, or leave out --write to get a diff", a.Target.Name)
	}
	writer, err := e.writer()
	if err == nil {
		err = errors.Join(generate.CheckWritable(e.root, a.Target.Path), writer.Prepare())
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
	if failure, failed := errors.AsType[*generate.TestFailure](err); failed && options.Repair {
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
	case errors.Is(err, generate.ErrChangedMeanwhile):
		err = fmt.Errorf("%s changed meanwhile, so nothing was written; run generate again", g.Change.Path)
	case errors.As(err, new(*generate.TestFailure)):
		err = fmt.Errorf("the change to %s wasn't kept, because %w", g.Change.Path, err)
	}
	return g, err
}
