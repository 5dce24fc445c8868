package eval

import (
	"context"
	"errors"
	"fmt"

	"featlens/internal/code"
	"featlens/internal/edit"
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
	blank edit.Draft
	// reference is the real body. For a benchmark's task it has those imports moved into it, as in DevEval.
	reference completion
}

func newExercise(m *index.Snapshot, task Task, function *code.Entity, isMined bool) (*exercise, error) {
	language, _ := m.Of(task.Path)
	x := &exercise{Task: task, language: language}
	var err error
	if x.raw, err = m.Raw(task.Path); err != nil {
		return nil, err
	}
	content, err := lang.Decode(language, x.raw)
	if err != nil {
		return nil, err
	}
	whole, err := x.read(string(content), function)
	if err != nil {
		return nil, err
	}
	masked, err := x.read(string(edit.Mask(language, content, function)), function)
	if err != nil {
		return nil, err
	}
	onlyInBody := soleUses(function.File, masked.File)
	isMoved := func(imported code.Import) bool { return onlyInBody[imported.Local] }
	blank, err := masked.WithoutImports(isMoved)
	if err == nil {
		x.blank, err = x.read(blank.Text, function)
	}
	if err != nil {
		return nil, err
	}
	x.Line = int(x.blank.Target.Line)
	if isMined || !language.Imports.InFunctions {
		x.reference.changeTo(x, whole.Text)
		return x, nil
	}
	imports := ""
	for _, statement := range masked.Imports {
		for _, imported := range statement.Binds {
			if isMoved(imported) {
				imports += whole.BodyMargin(whole.Target) + masked.ImportLine(edit.Import{Import: imported}) + "\n"
			}
		}
	}
	x.reference.Body = new(imports + whole.Body(whole.Target))
	return x, nil
}

// read parses a version of the file, and finds the function in it.
func (x *exercise) read(content string, function *code.Entity) (edit.Draft, error) {
	file, err := edit.Read(x.language, x.Path, content)
	if err != nil {
		return edit.Draft{}, err
	}
	target := file.Twin(function)
	if target == nil || len(file.File.Errors) > len(function.File.Errors) {
		return edit.Draft{}, errors.New("the file doesn't parse once the body is changed")
	}
	return edit.Draft{Source: file, Target: target}, nil
}

// with returns the blank file with a body in it, exactly as given: an import that
// it lacks is not added.
func (x *exercise) with(body string) (string, error) {
	d := x.blank
	d.Code = generate.Normalised(body)
	spliced, err := d.Splice()
	if err != nil {
		return "", err
	}
	for _, offered := range spliced.Offered {
		if spliced, err = spliced.WithImport(offered); err != nil {
			return "", err
		}
	}
	return spliced.Text, nil
}

// encode returns a version of the file in the real one's encoding and line ends.
func (x *exercise) encode(content string) ([]byte, error) {
	return source.Rewrite(x.raw, x.language.Encoding(x.raw), []byte(content))
}

// reused returns the task's dependencies that the function's body refers to.
func (x *exercise) reused(ctx context.Context, m *index.Snapshot, filled edit.Draft) ([]string, error) {
	view, err := m.MaskedView(ctx, index.Scope{Language: x.language}, filled.File, []byte(filled.Text))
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
