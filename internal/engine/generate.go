package engine

import (
	"context"
	"os"
	"path/filepath"

	"featlens/internal/answer"
	"featlens/internal/apply"
	"featlens/internal/generate"
	"featlens/internal/llm"
)

// Generation is a function that was written for a request. It is what
// "featlens generate --format json" prints.
type Generation struct {
	Target *answer.Target `json:"target"`
	// Problem says why no usable code came. There is then no change, diff or body.
	Problem string `json:"problem,omitempty"`
	// Change holds the file's bytes before and after.
	Change apply.Change `json:"-"`
	Diff   string       `json:"diff"`
	Body   string       `json:"body"`
	// Reused are the retrieved entities that the new code uses, best first.
	Reused []string `json:"reused"`
	// Refers are all the repository's entities that it or its signature names, sorted.
	Refers []string `json:"refers"`
	// Invented are the names in it that certainly don't exist.
	Invented []string  `json:"invented"`
	Spent    llm.Spent `json:"tokens"`
	// Written is set once the change is in the file to stay.
	Written bool `json:"written"`

	// Answer is the context that was retrieved, and Reply what the model made of it.
	Answer *answer.Answer `json:"-"`
	Reply  string         `json:"reply"`
}

// Complete is Generate with the code given: a body, a whole function or a
// model's reply. It asks no model and writes nothing.
func (e *Engine) Complete(ctx context.Context, request answer.Request, written string) (*Generation, error) {
	a, err := e.assign(ctx, request)
	if err != nil {
		return nil, err
	}
	return a.read(ctx, generate.CandidatesOfCode(written, a.Masked.Name))
}

func (e *Engine) rootIsWorkTree() bool {
	_, err := os.Lstat(filepath.Join(e.root, ".git"))
	return err == nil
}
