package generate

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
)

// origin is one thing that an unbound name may mean.
type origin struct {
	imports []edit.Import
	// entity is nil for something in a library.
	entity *code.Entity
	// importers counts the files that import it by this name, and alike those of them
	// that use one of the members that the new code does.
	importers, alike int
	// isShown is set if the prompt offered it, and hasMembers if it is known to have
	// every member that the new code uses.
	isShown, hasMembers bool
	// isWellKnown is set for the standard import that suits the code's use of the name.
	isStandard, isWellKnown bool
	// with is the file once it is imported.
	with version
}

// likeliest returns the origins that the evidence can't tell apart. The habit of the
// repository's other files counts most.
func likeliest(origins []origin) []origin {
	prefer := func(holds func(origin) bool) {
		if kept := slices.DeleteFunc(slices.Clone(origins), func(s origin) bool { return !holds(s) }); len(kept) > 0 {
			origins = kept
		}
	}
	// An origin leads only with at least twice the files of another.
	preferMost := func(count func(origin) int) {
		most := 0
		for _, s := range origins {
			most = max(most, count(s))
		}
		prefer(func(s origin) bool { return 2*count(s) > most })
	}
	prefer(func(s origin) bool { return s.alike > 0 })
	prefer(func(s origin) bool { return s.isShown && s.importers > 0 })
	preferMost(func(s origin) int { return s.alike })
	// The repository's own "errors" has Errorf, and nothing says that the standard one does.
	hasOwn := slices.ContainsFunc(origins, func(s origin) bool { return s.hasMembers })
	prefer(func(s origin) bool { return s.hasMembers && s.importers > 0 })
	prefer(func(s origin) bool { return !hasOwn || !s.isStandard })
	// One file's "from datetime import time" says nothing for time.sleep().
	hasWellKnown := slices.ContainsFunc(origins, func(s origin) bool { return s.isWellKnown })
	prefer(func(s origin) bool { return !hasWellKnown || !s.isStandard || s.isWellKnown })
	preferMost(func(s origin) int { return s.importers })
	prefer(func(s origin) bool { return s.isShown })
	prefer(func(s origin) bool { return s.hasMembers })
	prefer(func(s origin) bool { return s.isStandard })
	return origins
}

// maxOrigins bounds how many imports are tried for one name.
const maxOrigins = 12

// originsOf returns the imports that would bind a name, and leave no other name wrong.
func (a *attempt) originsOf(ctx context.Context, name string) ([]origin, error) {
	members := membersUsed(a.now.revision.File, a.now.written, name)
	var origins []origin
	add := func(imports []edit.Import) *origin {
		if len(imports) == 0 || imports[0].Local != name {
			return &origin{}
		}
		first, entity := imports[0], a.imported(imports[0])
		i := slices.IndexFunc(origins, func(s origin) bool {
			other := s.imports[0]
			return s.entity == entity && (entity != nil || other.Module == first.Module && other.Name == first.Name)
		})
		if i < 0 {
			isStandard := entity == nil && a.Place.Language.Imports.IsStandard(first.Module)
			i, origins = len(origins), append(origins, origin{imports: imports, entity: entity, isStandard: isStandard})
		}
		// A value's import serves for its type too.
		if origins[i].imports[0].Flags&^first.Flags&a.Place.Language.Imports.TypeOnly != 0 {
			origins[i].imports = imports
		}
		return &origins[i]
	}
	standard := a.now.ParseImports(a.Place.Language.Imports.WellKnown(name, a.now.Text))
	for _, file := range a.otherFiles() {
		if imports := a.importsAsIn(file, name, standard); imports != nil {
			s := add(imports)
			isShared := func(member string) bool { return slices.Contains(members, member) }
			if s.importers++; slices.ContainsFunc(membersUsed(file, file.Entities, name), isShared) {
				s.alike++
			}
		}
	}
	for _, e := range a.shown(name) {
		add(a.importsOf(e)).isShown = true
	}
	for _, e := range a.declaredElsewhere(name) {
		add(a.importsOf(e))
	}
	add(standard).isWellKnown = len(members) > 0

	var sound []origin
	slices.SortStableFunc(origins, func(a, b origin) int { return b.importers - a.importers })
	for _, s := range origins[:min(len(origins), maxOrigins)] {
		if s.entity != nil && !a.mayUse(s.entity) {
			continue
		}
		var err error
		if s.with, err = a.with(ctx, s.imports...); err != nil {
			return nil, err
		}
		s.hasMembers = len(members) > 0 && s.entity != nil && a.hasMembers(s.entity, members)
		if !slices.ContainsFunc(s.with.unknown, func(u lang.Unknown) bool { return u.Name == name }) {
			sound = append(sound, s)
		}
	}
	// An origin that lacks a member still serves if it is the only one, since the missing
	// member then makes the better complaint.
	isNew := func(u lang.Unknown) bool { return u.Certain && !slices.Contains(a.now.unknown, u) }
	lacksMember := func(s origin) bool { return slices.ContainsFunc(s.with.unknown, isNew) }
	if whole := slices.DeleteFunc(slices.Clone(sound), lacksMember); len(whole) > 0 {
		return whole, nil
	}
	return sound, nil
}

func (a *attempt) hasMembers(e *code.Entity, names []string) bool {
	has := map[string]bool{}
	for _, holder := range a.before.Graph.Lineage(e) {
		for _, member := range a.before.Graph.Members(holder) {
			has[member.Name] = true
		}
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !has[name] })
}

// membersUsed returns the names that follow "name." in the definitions.
func membersUsed(file *code.File, definitions []*code.Entity, name string) (members []string) {
	for _, e := range definitions {
		for _, ref := range e.Refs {
			if expr := file.Exprs[ref.Expr]; len(expr.Args) > 0 && expr.Name != "" && file.Exprs[expr.Args[0]].Name == name {
				members = append(members, expr.Name)
			}
		}
	}
	return members
}

// maxOthers bounds the files whose imports are counted.
const maxOthers = 2000

// otherFiles returns the language's other source files, the nearest first.
func (a *attempt) otherFiles() []*code.File {
	if a.others == nil {
		paths := slices.Clone(a.before.View.Workspace(a.Place.Language).Paths)
		own, _ := slices.BinarySearch(paths, a.Target.Path)
		for distance := 1; distance < len(paths) && len(a.others) < maxOthers; distance++ {
			for _, i := range []int{own - distance, own + distance} {
				if i >= 0 && i < len(paths) && a.before.View.InScope(paths[i]) {
					a.others = append(a.others, a.before.View.File(paths[i]))
				}
			}
		}
	}
	return a.others
}

// importsAsIn returns how another file imports a name, as the target's file would have to
// write it, or nil. Standard is the well-known import of the name, which suits the code's use of it.
func (a *attempt) importsAsIn(file *code.File, name string, standard []edit.Import) (imports []edit.Import) {
	syntax := a.Place.Language.Imports
	for _, theirs := range file.Imports {
		if theirs.Local != name || theirs.Module == "" || theirs.Flags&syntax.Conditional != 0 || theirs.Unused && !syntax.ActsUnnamed(theirs) {
			continue
		}
		ours, entity := edit.Import{Import: theirs}, a.before.Linker.Binds(file, theirs)
		isSubmodule := theirs.Name == "" && theirs.Module != name && syntax.Library(theirs.Module) == name
		switch {
		case entity == nil && len(standard) > 0 && syntax.Library(standard[0].Module) == syntax.Library(theirs.Module):
			return standard
		case isSubmodule && !strings.Contains(a.now.Text, theirs.Module):
		case entity != nil && a.imported(ours) != nil:
			// Where each folder has its own service module, "from .service import get" is the habit.
			imports = append(imports, ours)
		case entity != nil:
			for _, respelled := range a.importsOf(entity) {
				respelled.Local = name
				imports = append(imports, respelled)
			}
		case syntax.Library(theirs.Module) != "" || path.Dir(file.Path) == path.Dir(a.Target.Path):
			imports = append(imports, ours)
		}
	}
	return imports
}

// importsOf returns the import that names e in the target's file, whatever that file has already.
func (a *attempt) importsOf(e *code.Entity) []edit.Import {
	empty := code.NewBuilder(a.Target.Path, nil).File
	empty.Package = a.now.File.Package
	linker := a.now.revision.Linker
	if a.now.Function.Module().Index != 0 {
		return a.now.ParseImports(linker.Import(empty, e)) // A path that starts from the file would lead elsewhere in its inline module.
	}
	return a.now.ParseImports(cmp.Or(linker.Import(a.now.revision.File, e), linker.Import(empty, e)))
}

// shown returns the retrieved entities of other files, and what encloses them, that code
// may call by the name.
func (a *attempt) shown(name string) (found []*code.Entity) {
	for _, pick := range a.Result.Picks {
		for e := pick.Entity; e != nil && e.File.Path != a.Target.Path; e = e.Enclosing() {
			isFileOnly := e.Index == 0 && e.File.Package != "" // A Go file's own name means nothing.
			if e.Name == name && e.Parent == 0 && e.Receiver == "" && !e.Is(code.Extension) && !isFileOnly || e.Index == 0 && e.File.Package == name {
				if file := a.before.View.File(e.File.Path); file != nil {
					found = append(found, cmp.Or(file.At(code.Location{Line: e.Line, Name: e.Name}), file.Module()))
				}
			}
		}
	}
	return found
}

// declaredElsewhere leaves out variables, whose names code reuses freely.
func (a *attempt) declaredElsewhere(name string) (found []*code.Entity) {
	view := a.before.View
	for _, hit := range view.Declared(name) {
		e := view.Entity(hit)
		isTopLevel := e.Enclosing() == e.Module() && e.Receiver == "" && !e.Is(code.Extension)
		mayBeImported := !e.Is(code.Private) || a.Place.Language.PrivateIsInherited
		if e.Name == name && isTopLevel && mayBeImported && (e.Kind != code.Variable || e.Is(code.Constant)) {
			found = append(found, e)
		}
	}
	for _, filePath := range view.Workspace(a.Place.Language).Paths {
		if path.Base(path.Dir(filePath)) == name && view.InScope(filePath) && view.File(filePath).Package == name {
			found = append(found, view.File(filePath).Module())
		}
	}
	return slices.DeleteFunc(found, func(e *code.Entity) bool {
		return e.File.Path == a.Target.Path && e.Parent == 0 && a.now.Function.Module().Index == 0
	})
}

// mayUse leaves out test code unless the target is some.
func (a *attempt) mayUse(e *code.Entity) bool {
	return (!a.Place.Language.InTests(e) || a.Place.IsInTests()) && a.now.revision.Linker.Usable(a.now.written[0], e)
}
