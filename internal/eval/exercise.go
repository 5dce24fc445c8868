package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/generate"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/source"
)

// exercise is a task with its answer taken out. Models see the blank file and
// every completion goes into it, so nothing of the real body can help either.
type exercise struct {
	Task
	language *lang.Language
	// raw is the real file's bytes.
	raw []byte
	// blank is the file without the function's body, its docstring and the
	// imports that only the body used.
	blank lang.Draft
	// reference is the real body, with those imports moved into it as in DevEval.
	reference string
}

func newExercise(m *index.Snapshot, task Task, function *code.Entity) (*exercise, error) {
	language, _ := m.Languages.Of(task.Path)
	mover, canMove := language.Editor.(lang.ImportMover)
	if !canMove {
		return nil, errors.New("generated code can't be scored in its language")
	}
	x := &exercise{Task: task, language: language}
	var err error
	if x.raw, err = m.Raw(task.Path); err != nil {
		return nil, err
	}
	content, err := lang.Decode(language, x.raw)
	if err != nil {
		return nil, err
	}
	masked, err := x.read(language.Mask(content, function), function)
	if err != nil {
		return nil, err
	}
	var blank []byte
	blank, x.reference = mover.MoveImports(masked.Text, soleUses(function.File, masked.File), language.Body(content, function))
	if x.blank, err = x.read(blank, function); err != nil {
		return nil, err
	}
	return x, nil
}

// read extracts a version of the file, and finds the function in it by its place
// among its namesakes.
func (x *exercise) read(content []byte, function *code.Entity) (lang.Draft, error) {
	file, err := lang.Extract(x.language, x.Path, content)
	if err != nil {
		return lang.Draft{}, err
	}
	namesakes := func(file *code.File) []*code.Entity {
		return slices.DeleteFunc(slices.Clone(file.Entities), func(e *code.Entity) bool {
			return !e.Kind.Callable() || e.LocalName() != function.LocalName()
		})
	}
	position, found := slices.Index(namesakes(function.File), function), namesakes(file)
	if position >= len(found) || len(file.Errors) > len(function.File.Errors) {
		return lang.Draft{}, errors.New("the file doesn't parse once the body is changed")
	}
	return lang.Draft{File: file, Text: content, Target: found[position], Owner: found[position].Enclosing()}, nil
}

// with returns the blank file with a body in it, exactly as given: an import that
// it lacks is not added.
func (x *exercise) with(body string) ([]byte, error) {
	d := x.blank
	d.Code = generate.Normalised(body)
	return x.language.Splice(d)
}

// encode returns a version of the file in the real one's encoding and line ends.
func (x *exercise) encode(content []byte) ([]byte, error) {
	return source.Rewrite(x.raw, x.language.Encoding(x.raw), content)
}

// reused returns the task's dependencies that the function's body refers to.
func (x *exercise) reused(ctx context.Context, m *index.Snapshot, filled lang.Draft) ([]string, error) {
	view, err := m.MaskedView(ctx, index.Scope{Language: x.language}, filled.File, filled.Text)
	if err != nil {
		return nil, fmt.Errorf("resolving the body: %w", err)
	}
	g, inBody := graph.New(view), map[string]bool{}
	for _, link := range g.Linker(filled.File).Uses(filled.Target) {
		// The signature was given, so what only it names earns nothing.
		if link.Relation != code.Declares {
			inBody[g.Name(link.To)] = true
		}
	}
	reused := []string{}
	for _, dependency := range x.Dependencies {
		if inBody[dependency.Name] {
			reused = append(reused, dependency.Name)
		}
	}
	return reused, view.Err()
}

func isCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}

// soleUses returns the imported names that the whole file uses and the masked one doesn't.
func soleUses(whole, masked *code.File) map[string]bool {
	names := map[string]bool{}
	for _, imported := range whole.Imports {
		names[imported.Local] = names[imported.Local] || !imported.Unused
	}
	for _, imported := range masked.Imports {
		names[imported.Local] = names[imported.Local] && imported.Unused
	}
	return names
}
