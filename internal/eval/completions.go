package eval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"featlens/internal/edit"
	"featlens/internal/eval/jsonl"
	"featlens/internal/eval/testrun"
	"featlens/internal/generate"
	"featlens/internal/lang"
	"featlens/internal/llm"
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

// changeTo makes the completion the one that turns the blank file into this text.
func (c *completion) changeTo(x *exercise, content string) {
	c.Edits, c.Blank = udiff.Lines(x.blank.Text, content), testrun.Hash([]byte(x.blank.Text))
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
	// variant is the context that the completions get, if any are still to be made.
	variant Variant
	// They are made by the writer, or from replies that a model gave elsewhere.
	writer      *Writer
	replies     map[string]Exchange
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
type Writer struct{ generate.Options }

func (w *Writer) settings(v Variant) string {
	settings := fmt.Sprintf("--method %s --model %s --limit %d --budget %d --max-tokens %d --repair=%t",
		v.Name, w.Model.Name(), v.Limit, v.Budget, w.MaxTokens, w.Repair)
	if temperature := w.Model.Temperature(); temperature != 0 {
		settings += fmt.Sprintf(" --temperature %v", temperature)
	}
	return settings
}

// Completions returns the completions that the writer makes with a variant. They are
// kept in dir as VARIANT.jsonl, and those that are there already aren't asked for again.
func (w *Writer) Completions(v Variant, dir string) (*CompletionSet, error) {
	set := &CompletionSet{Name: v.Name, path: filepath.Join(dir, v.Name+".jsonl"), writer: w, variant: v}
	completions, err := jsonl.Resume[completion](set.path)
	if err != nil {
		return nil, fmt.Errorf("reading the completions so far: %w", err)
	}
	for _, c := range completions {
		if c.Settings != w.settings(v) {
			return nil, fmt.Errorf("%s was written with other settings (%s); repeat those, or choose another folder", set.path, c.Settings)
		}
	}
	// A folder that can't be written must show before a reply has been paid for.
	return set, errors.Join(set.hold(completions), jsonl.Append(set.path))
}

// write makes an exercise's completion. Its blank file is in the repository.
func (set *CompletionSet) write(ctx context.Context, repository *Opened, x *exercise) error {
	task, err := set.variant.task(ctx, repository, x)
	if err != nil {
		return err
	}
	var g *generate.Generation
	if set.writer != nil {
		g, err = task.Generate(ctx, set.writer.Options)
	} else {
		g, err = task.Read(ctx, *set.replies[x.Name].Reply)
	}
	if err != nil {
		return err
	}
	c := completion{Namespace: x.Name, Body: &g.Body, Problem: g.Problem, Reply: g.Reply, Spent: &g.Spent}
	if g.Problem == "" {
		after, err := lang.Decode(x.language, g.Change.After)
		if err != nil {
			return err
		}
		c.changeTo(x, string(after))
	}
	if set.writer == nil {
		c.Spent = set.replies[x.Name].spent()
		set.completions[x.Name] = c
		return nil
	}
	c.Settings = set.writer.settings(set.variant)
	set.completions[x.Name] = c
	return jsonl.Append(set.path, c)
}

func (set *CompletionSet) has(task Task) bool {
	_, found := set.completions[task.Name]
	return found
}

// covers reports whether the set has a completion for the task, or can make one.
func (set *CompletionSet) covers(task Task) bool {
	return set.has(task) || set.writer != nil || set.replies[task.Name].Reply != nil
}
