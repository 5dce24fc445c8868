package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"featlens/internal/answer"
	"featlens/internal/apply"
	"featlens/internal/code"
	"featlens/internal/generate"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/source"
	"featlens/internal/usage"
)

// assignment is a function to write: the context for it, and its file as it was then.
type assignment struct {
	*answer.Answer
	engine   *Engine
	language *lang.Language
	// raw is the file's bytes, and blank a draft for it that has no code yet.
	raw   []byte
	blank lang.Draft
	// unresolved are the names that the signature lacks, which are not the model's doing.
	unresolved []lang.Unknown
}

func (e *Engine) assign(ctx context.Context, request answer.Request) (*assignment, error) {
	if request.Target == "" {
		return nil, usage.Errorf("a function needs a place; give a target such as path:line or path::Class.method")
	}
	return withAnswer(ctx, e, request, e.newAssignment)
}

func (e *Engine) newAssignment(found *answer.Answer) (a *assignment, err error) {
	place := found.Place
	a = &assignment{Answer: found, engine: e, language: place.Language}
	a.blank = lang.Draft{File: place.File, Target: place.Function, Owner: place.Owner, Name: place.Name}
	for _, sibling := range a.View.Beside(place.File.Path) {
		a.blank.Siblings = append(a.blank.Siblings, a.View.File(sibling))
	}
	if place.IsNew {
		return a, a.View.Err()
	}
	if a.raw, err = a.Snapshot.Raw(place.File.Path); err != nil {
		return nil, err
	}
	content, err := lang.Decode(place.Language, a.raw)
	if err != nil {
		return nil, err
	}
	if place.Function != nil {
		a.unresolved = a.Graph.Linker(a.Masked.File).Unresolved(a.Masked)
	}
	a.blank, err = a.onto(a.blank, content)
	return a, cmp.Or(err, a.View.Err())
}

// onto aims a draft at another text of its file, which has the same definitions.
func (a *assignment) onto(d lang.Draft, content []byte) (lang.Draft, error) {
	file, err := lang.Extract(a.language, d.File.Path, content)
	if err != nil {
		return d, fmt.Errorf("reading %s: %w", d.File.Path, err)
	}
	if d.Owner.File == d.File {
		d.Owner = cmp.Or(twin(file, d.Owner), file.Module())
	}
	if d.Target != nil {
		if d.Target = twin(file, d.Target); d.Target == nil {
			return d, fmt.Errorf("reading %s: the function is gone", d.File.Path)
		}
	}
	d.File, d.Text = file, content
	return d, nil
}

// twin finds an entity in another version of its file, by its name and its place
// among those of that name. It returns nil if there is none.
func twin(file *code.File, e *code.Entity) *code.Entity {
	namesakes := func(file *code.File) []*code.Entity {
		return slices.DeleteFunc(slices.Clone(file.Entities), func(other *code.Entity) bool {
			return other.Name != e.Name || other.LocalName() != e.LocalName() || other.Kind.Callable() != e.Kind.Callable()
		})
	}
	if e.Index == 0 {
		return file.Module()
	}
	if place, found := slices.Index(namesakes(e.File), e), namesakes(file); place < len(found) {
		return found[place]
	}
	return nil
}

// hasRealBody counts a half-typed body too, which the facts show as an empty one.
func (a *assignment) hasRealBody() bool {
	d := a.blank
	if d.Target == nil || !d.Target.Is(code.Stub) {
		return d.Target != nil
	}
	if len(d.File.Errors) == 0 {
		return false
	}
	d.Code = a.language.Body(d.Text, d.Target)
	_, err := a.language.Splice(d)
	return len(generate.Candidates(d.Code, "")) > 0 && err != nil
}

// unusableError says what is wrong with a draft, in words fit for its author.
type unusableError struct{ error }

// revision is the file with a draft in it, laid over the index.
type revision struct {
	text  []byte
	file  *code.File
	view  *index.View
	graph *graph.Graph
	// function is the target, and written all the definitions that the draft gave.
	function *code.Entity
	written  []*code.Entity
	invented []string
}

func (a *assignment) splice(ctx context.Context, m *index.Snapshot, d lang.Draft) (*revision, error) {
	content, err := a.language.Splice(d)
	if err != nil {
		return nil, unusableError{err}
	}
	return a.revise(ctx, m, content)
}

// revise resolves the names in a new text of the file.
func (a *assignment) revise(ctx context.Context, m *index.Snapshot, content []byte) (*revision, error) {
	old, r := a.blank, &revision{text: content}
	laid, err := m.With(ctx, index.Overlay{Path: old.File.Path, Text: content})
	if err != nil {
		return nil, err
	}
	r.view = laid.View(index.Scope{Language: a.language, WithTests: true})
	if r.file = r.view.File(old.File.Path); r.file == nil {
		return nil, unusableError{errors.New("the code doesn't parse")}
	}
	if len(r.file.Errors) > 0 && len(old.File.Errors) == 0 {
		return nil, unusableError{errors.New("the code doesn't parse once it is in its file")}
	}
	r.graph = graph.New(r.view)
	if r.findWritten(old); r.function == nil || r.function.Is(code.Stub) {
		return nil, unusableError{errors.New("the function is only a placeholder, with no real body")}
	}
	for _, e := range r.written {
		for _, name := range r.graph.Linker(r.file).Unresolved(e) {
			if name.Certain && !slices.Contains(a.unresolved, name) && !slices.Contains(r.invented, name.Name) {
				r.invented = append(r.invented, name.Name)
			}
		}
	}
	return r, nil
}

func (r *revision) findWritten(old lang.Draft) {
	count := map[string]int{}
	for _, e := range old.File.Entities {
		count[e.LocalName()]++
	}
	used := map[*code.Entity]bool{}
	for _, e := range r.file.Entities {
		if count[e.LocalName()]--; count[e.LocalName()] < 0 {
			r.written = append(r.written, e)
			for _, link := range r.graph.Uses(e) {
				used[link.To] = true
			}
		}
	}
	if old.Target != nil {
		r.function = twin(r.file, old.Target)
		r.written = slices.Insert(r.written, 0, r.function)
		return
	}
	// The function that the model named is the one that none of its helpers calls.
	for _, e := range r.written {
		if e.Kind.Callable() && (old.Name == "" || e.Name == old.Name) && (r.function == nil || used[r.function] && !used[e]) {
			r.function = e
		}
	}
}

// read returns the first candidate that makes a function. If none does, the
// result has a Problem.
func (a *assignment) read(ctx context.Context, candidates []generate.Candidate) (*Generation, error) {
	return index.Ask(ctx, a.Snapshot.Index, func(m *index.Snapshot) (*Generation, error) {
		problem := ""
		for _, candidate := range candidates {
			g, err := a.place(ctx, m, candidate.Code)
			if errors.As(err, &unusableError{}) {
				problem = cmp.Or(problem, err.Error())
				continue
			}
			if err == nil && len(g.Invented) > 0 && candidate.WithRest != "" {
				if fuller, err := a.place(ctx, m, candidate.WithRest); err == nil && len(fuller.Invented) < len(g.Invented) {
					return fuller, nil
				}
			}
			return g, err
		}
		return a.unusable(cmp.Or(problem, "the reply holds no code")), nil
	})
}

func (a *assignment) unusable(problem string) *Generation {
	return &Generation{Target: a.Target, Problem: problem, Reused: []string{}, Refers: []string{}, Invented: []string{}, Answer: a.Answer}
}

// place puts code in the file, with the imports that it needs.
func (a *assignment) place(ctx context.Context, m *index.Snapshot, written string) (*Generation, error) {
	d := a.blank
	d.Code = written
	r, err := a.splice(ctx, m, d)
	if err == nil {
		r, err = a.withImports(ctx, m, d, r)
	}
	if err != nil {
		return nil, err
	}
	g := a.unusable("")
	g.Change = apply.Change{Path: r.file.Path, IsNew: a.Place.IsNew, Before: a.raw}
	if g.Change.After, err = source.Rewrite(a.raw, a.language.Encoding(a.raw), r.text); err != nil {
		return nil, unusableError{err}
	}
	if g.Diff, err = g.Change.Diff(a.engine.rootIsWorkTree()); err != nil {
		return nil, err
	}
	g.Target = &answer.Target{Name: r.graph.Name(r.function), Path: r.file.Path, StartLine: int(r.function.Line), Exists: a.Target.Exists}
	g.Body, g.Invented = a.language.Body(r.text, r.function), append(g.Invented, r.invented...)
	inBody := map[string]bool{}
	for _, e := range r.written {
		for _, link := range r.graph.Uses(e) {
			if name := r.graph.Name(link.To); !slices.Contains(r.written, link.To) {
				g.Refers, inBody[name] = append(g.Refers, name), inBody[name] || link.Relation != code.Declares
			}
		}
	}
	slices.Sort(g.Refers)
	g.Refers = slices.Compact(g.Refers)
	for _, retrieved := range a.Entities {
		if inBody[retrieved.Name] {
			g.Reused = append(g.Reused, retrieved.Name)
		}
	}
	return g, r.view.Err()
}
