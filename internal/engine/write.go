package engine

import (
	"context"

	"featlens/internal/answer"
	"featlens/internal/apply"
	"featlens/internal/generate"
	"featlens/internal/lang/all"
	"featlens/internal/usage"
)

func (e *Engine) writer() (*apply.Writer, error) {
	data, err := apply.DataFolder()
	return apply.NewWriter(e.root, data, all.Languages().Dependencies(), e.options.Warn), err
}

func (e *Engine) task(ctx context.Context, request answer.Request) (*generate.Task, error) {
	if request.Target == "" {
		return nil, usage.Errorf("a function needs a place; give a target such as path:line or path::Class.method")
	}
	return withAnswer(ctx, e, request, generate.NewTask)
}

// Generate has a model write a function, and changes no file.
func (e *Engine) Generate(ctx context.Context, request answer.Request, options generate.Options) (*generate.Generation, error) {
	task, err := e.task(ctx, request)
	if err != nil {
		return nil, err
	}
	return task.Generate(ctx, options)
}

// Write is Generate, and then puts the function in its file.
func (e *Engine) Write(ctx context.Context, request answer.Request, options generate.WriteOptions) (*generate.Generation, error) {
	task, err := e.task(ctx, request)
	if err != nil {
		return nil, err
	}
	writer, err := e.writer()
	if err != nil {
		return nil, err
	}
	return task.Write(ctx, writer, options)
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
