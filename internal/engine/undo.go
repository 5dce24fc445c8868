package engine

import (
	"context"

	"featlens/internal/apply"
	"featlens/internal/lang/all"
)

func (e *Engine) writer() (*apply.Writer, error) {
	data, err := apply.DataFolder()
	return apply.NewWriter(e.root, data, all.Languages().Dependencies(), e.options.Warn), err
}

// Recover takes back a write that was still on trial when its process was killed.
func (e *Engine) Recover() error {
	if writer, err := e.writer(); err == nil {
		return writer.Recover()
	}
	return nil // With no data folder, nothing was ever written.
}

// Undo takes back the last write, or with skip only forgets it, and returns what it did.
func (e *Engine) Undo(ctx context.Context, skip bool) (string, error) {
	writer, err := e.writer()
	if err != nil {
		return "", err
	}
	return writer.Undo(ctx, skip)
}
