package generate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"featlens/internal/answer"
	"featlens/internal/apply"
	"featlens/internal/check"
	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/source"
)

// Read makes a generation of a model's reply. It asks no model and writes nothing.
func (t *Task) Read(ctx context.Context, reply string) (*Generation, error) {
	// The model took its time, and other files may have changed.
	return index.Ask(ctx, t.Snapshot.Index, func(snapshot *index.Snapshot) (*Generation, error) { return t.read(ctx, snapshot, reply) })
}

func (t *Task) read(ctx context.Context, snapshot *index.Snapshot, reply string) (*Generation, error) {
	before, err := check.Lay(ctx, snapshot, t.Target.Path, t.draft.Text)
	if err != nil {
		return nil, err
	}
	problem := ""
	for _, reading := range candidates(reply, t.draft, t.Masked.Name) {
		g, err := (&attempt{Task: t, snapshot: snapshot, before: before}).run(ctx, reading)
		if err != nil || g.Problem == "" {
			return g, err
		}
		problem = cmp.Or(problem, g.Problem)
	}
	return t.unusable(cmp.Or(problem, "the reply holds no code")), nil
}

// attempt is one reading of a reply on its way into the file.
type attempt struct {
	*Task
	snapshot *index.Snapshot
	// before is the file without the code, and now the file with it.
	before        *check.Revision
	now           version
	flaws, doubts []string
	// others are the repository's files that show how it imports, once they are needed.
	others []*code.File
}

// version is a text of the file with the code in it, resolved.
type version struct {
	*edit.Spliced
	revision *check.Revision
	// written is the function and then its helpers, and unknown the names that they lack.
	written []*code.Entity
	unknown []lang.Unknown
}

func (a *attempt) resolve(ctx context.Context, spliced *edit.Spliced) (version, error) {
	revision, err := check.Lay(ctx, a.snapshot, a.Target.Path, spliced.Text)
	if err != nil {
		return version{}, err
	}
	function := revision.File.Entities[spliced.Function.Index]
	helpers := slices.DeleteFunc(revision.Added(a.draft.File), func(e *code.Entity) bool { return e == function })
	v := version{Spliced: spliced, revision: revision, written: slices.Insert(helpers, 0, function)}
	isGiven := func(name lang.Unknown) bool { return slices.Contains(a.given, name) }
	judged := v.written
	if len(a.Place.NewOwners) > 0 {
		judged = append(slices.Clone(judged), revision.File.Module()) // A statement may register the new class.
	}
	v.unknown = slices.DeleteFunc(revision.Linker.Unresolved(judged...), isGiven)
	return v, nil
}

func (a *attempt) run(ctx context.Context, written string) (*Generation, error) {
	draft := a.draft
	draft.Code, draft.Admits = a.secrets.restore(written), a.admits
	spliced, err := draft.Splice()
	if err != nil {
		return a.unusable(err.Error()), nil
	}
	if !spliced.HasRealBody(spliced.Function) {
		return a.unusable("the function is only a placeholder, with no real body"), nil
	}
	if a.now, err = a.resolve(ctx, spliced); err == nil {
		err = a.settleImports(ctx)
	}
	if err != nil {
		return nil, err
	}
	g := a.unusable("")
	g.Change = apply.Change{Path: a.Target.Path, IsNew: a.Place.IsNew, Before: a.raw}
	if err = draft.Verify(a.now.Spliced); err == nil {
		g.Change.After, err = source.Rewrite(a.raw, a.Place.Language.Encoding(a.raw), []byte(a.now.Text))
	}
	if err != nil {
		return a.unusable(err.Error()), nil
	}
	_, notWorkTree := os.Lstat(filepath.Join(a.snapshot.Root, ".git"))
	if g.Diff, err = g.Change.Diff(notWorkTree == nil); err != nil {
		return nil, err
	}
	a.report(g)
	return g, cmp.Or(a.before.View.Err(), a.now.revision.View.Err())
}

// admits leaves out a definition that repeats one which exists. One that is something
// else under a name that is taken stays, for the diff to show, and is a flaw.
func (a *attempt) admits(definition edit.Definition, existing *code.Entity) bool {
	where, home := a.Target.Path, a.draft.Source
	if existing == nil {
		owner := a.draft.Owner
		if target := a.draft.Target; target != nil {
			owner = target.Enclosing()
		}
		if owner.File == a.draft.File {
			owner = a.before.File.Entities[owner.Index]
		}
		if existing = a.before.Rival(definition, owner); existing != nil {
			where = existing.File.Path
			home, _ = edit.Read(a.Place.Language, where, string(a.before.View.Text(where)))
		}
	}
	switch {
	case existing != nil && home != nil && definition.Repeats(home, existing):
		return false
	case existing == nil && (definition.IsMember || a.draft.Binding(code.Import{Local: definition.Name}) == nil):
		// A model that saw only a signature may make up a body for it. The real one is imported instead.
		return definition.IsMember || !slices.ContainsFunc(a.shown(definition.Name), func(e *code.Entity) bool {
			return e.Kind == definition.Kind && len(e.Params) == len(definition.Params)
		})
	}
	a.flaws = append(a.flaws, fmt.Sprintf(
		"the code defines %s, which clashes with the %[1]s in %s; use that one without defining it, or choose another name",
		definition.Name, where))
	return true
}

func (a *attempt) report(g *Generation) {
	graph, function := a.now.revision.Graph, a.now.written[0]
	g.Target = &answer.Target{Name: graph.Name(function), Path: a.Target.Path, StartLine: int(function.Line), Exists: a.Target.Exists}
	g.doubts = a.doubts
	g.Body = a.now.Body(a.now.Function)
	g.Flaws = append(append(g.Flaws, a.flaws...), check.Flaws(a.draft, a.now.Spliced)...)
	if a.draft.Change != "" {
		a.reportEdit(g)
	}
	// A name that the old body used too comes from out of sight.
	var relied []lang.Unknown
	if old := a.draft.Target; old != nil && len(a.now.unknown) > 0 {
		relied = a.before.Linker.Unresolved(a.before.File.Entities[old.Index])
	}
	for _, name := range a.now.unknown {
		if name.Certain && !slices.Contains(relied, name) {
			g.Invented = append(g.Invented, name.Name)
		}
	}
	g.members = a.realMembers(g.Invented)
	inBody := map[string]bool{}
	for _, e := range a.now.written {
		for _, link := range graph.Uses(e) {
			if name := graph.Name(link.To); !slices.Contains(a.now.written, link.To) {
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
}
