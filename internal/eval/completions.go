package eval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"featlens/internal/answer"
	"featlens/internal/edit"
	"featlens/internal/eval/deveval"
	"featlens/internal/eval/jsonl"
	"featlens/internal/generate"
	"featlens/internal/lang"
	"featlens/internal/llm"
	"featlens/internal/retrieve"
)

// completion is a line of a completions file. DevEval's format has only the first
// two fields; the others are written when featlens asks the model.
type completion struct {
	Namespace string  `json:"namespace"`
	Body      *string `json:"completion"`

	// Edits make the whole change, with the imports and helpers that came with the
	// body, to the blank file whose hash is Blank.
	Edits    []udiff.Edit `json:"edits,omitempty"`
	Blank    string       `json:"blank,omitempty"`
	Problem  string       `json:"problem,omitempty"`
	Reply    string       `json:"reply,omitempty"`
	Spent    *llm.Spent   `json:"tokens,omitempty"`
	Settings string       `json:"settings,omitempty"`
}

// fill returns the exercise's file with the completion in it. An error says why
// the completion is no usable code.
func (c completion) fill(x *exercise) (edit.Draft, error) {
	var content string
	var err error
	switch {
	case c.Problem != "":
		err = errors.New(c.Problem)
	case c.Blank != "":
		content, err = udiff.Apply(x.blank.Text, c.Edits)
	default:
		content, err = x.with(*c.Body)
	}
	if err != nil {
		return edit.Draft{}, err
	}
	return x.read(content, x.blank.Target)
}

// CompletionSet holds completions to score, one a task.
type CompletionSet struct {
	Name string
	path string
	// writer is nil if the file is only read.
	writer      *Writer
	method      retrieve.Method
	completions map[string]completion
}

// ReadCompletions reads a file in DevEval's format.
func ReadCompletions(path string) (*CompletionSet, error) {
	completions, err := jsonl.Read[completion](path)
	if err != nil {
		return nil, fmt.Errorf("reading the completions: %w", err)
	}
	set := &CompletionSet{Name: strings.TrimSuffix(filepath.Base(path), ".jsonl"), path: path}
	return set, set.hold(completions)
}

func (set *CompletionSet) hold(completions []completion) error {
	set.completions = map[string]completion{}
	for i, c := range completions {
		if c.Namespace == "" || c.Body == nil {
			return fmt.Errorf("%s: record %d needs a namespace and a completion, as in DevEval's format", set.path, i+1)
		}
		if _, isRepeated := set.completions[c.Namespace]; isRepeated {
			return fmt.Errorf("%s has two completions for %s; keep one a task", set.path, c.Namespace)
		}
		set.completions[c.Namespace] = c
	}
	return nil
}

// Writer is a model, and how it is asked.
type Writer struct {
	generate.Options
	Limit, Budget int
}

func (w *Writer) settings(method retrieve.Method) string {
	settings := fmt.Sprintf("--method %s --model %s --limit %d --budget %d --max-tokens %d --repair=%t",
		method, w.Model.Name(), w.Limit, w.Budget, w.MaxTokens, w.Repair)
	if temperature := w.Model.Temperature(); temperature != 0 {
		settings += fmt.Sprintf(" --temperature %v", temperature)
	}
	return settings
}

// Completions returns the completions that the writer makes with a method. They are
// kept in dir as METHOD.jsonl, and those that are there already aren't asked for again.
func (w *Writer) Completions(method retrieve.Method, dir string) (*CompletionSet, error) {
	set := &CompletionSet{Name: string(method), path: filepath.Join(dir, string(method)+".jsonl"), writer: w, method: method}
	completions, err := jsonl.Resume[completion](set.path)
	if err != nil {
		return nil, fmt.Errorf("reading the completions so far: %w", err)
	}
	for _, c := range completions {
		if c.Settings != w.settings(method) {
			return nil, fmt.Errorf("%s was written with other settings (%s); repeat those, or choose another folder", set.path, c.Settings)
		}
	}
	// A folder that can't be written must show before a reply has been paid for.
	return set, errors.Join(set.hold(completions), jsonl.Append(set.path))
}

// write has the model do an exercise, whose blank file is in the engine's repository.
func (set *CompletionSet) write(ctx context.Context, repository *Opened, x *exercise) error {
	snapshot, err := repository.Snapshot(ctx, set.method)
	if err != nil {
		return err
	}
	request := answer.Request{Method: set.method, Limit: set.writer.Limit, Budget: set.writer.Budget}
	found, err := Full.Answer(ctx, snapshot, x.Task, request, retrieve.BuiltIn())
	if err != nil {
		return err
	}
	task, err := generate.NewTask(found)
	if err != nil {
		return err
	}
	g, err := task.Generate(ctx, set.writer.Options)
	if err != nil {
		return err
	}
	c := completion{Namespace: x.Name, Body: &g.Body, Problem: g.Problem, Reply: g.Reply, Spent: &g.Spent}
	c.Settings = set.writer.settings(set.method)
	if g.Problem == "" {
		after, err := lang.Decode(x.language, g.Change.After)
		if err != nil {
			return err
		}
		c.Edits, c.Blank = udiff.Lines(x.blank.Text, string(after)), deveval.Hash([]byte(x.blank.Text))
	}
	set.completions[x.Name] = c
	return jsonl.Append(set.path, c)
}

func (set *CompletionSet) has(task Task) bool {
	_, found := set.completions[task.Name]
	return found
}
