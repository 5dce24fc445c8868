package engine

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
)

// lateImporter is the editor of a language in which a cycle of imports fails at
// run time, and in which a function can import for itself.
type lateImporter interface {
	// ImportLate moves the imports, which are lines from Linker.Import, from the
	// top of the file into the functions that use them.
	ImportLate(text []byte, lines []string) []byte
}

// withImports returns the revision of a draft with the imports that it needs.
func (a *assignment) withImports(ctx context.Context, m *index.Snapshot, d lang.Draft, r *revision) (*revision, error) {
	// An editor drops what a draft repeats of the file, so with the right imports
	// in place first, the draft's copies and wrong imports go.
	if lines := a.displaced(r); len(lines) > 0 {
		if again, err := a.onto(d, a.language.AddImports(d.File.Path, d.Text, lines)); err == nil && len(again.File.Errors) <= len(d.File.Errors) {
			if better, err := a.splice(ctx, m, again); err == nil && len(better.invented) <= len(r.invented) {
				r = better
			}
		}
	}
	for _, name := range r.invented {
		for _, line := range a.importsFor(r, name) {
			better, err := a.revise(ctx, m, a.language.AddImports(r.file.Path, r.text, []string{line}))
			if err == nil && !slices.Contains(better.invented, name) {
				r = better
				break
			}
		}
	}
	if late, ok := a.language.Editor.(lateImporter); ok {
		if lines := a.circularImports(r); len(lines) > 0 {
			return a.revise(ctx, m, late.ImportLate(r.text, lines))
		}
	}
	return r, ctx.Err()
}

// importLine returns the line that names e in the revision's file, whatever that
// file has already.
func (r *revision) importLine(e *code.Entity) string {
	empty := code.NewBuilder(r.file.Path, nil).File
	empty.Package = r.file.Package
	return r.graph.Linker(r.file).Import(empty, e)
}

// retrieved returns the retrieved entities of other files, and what encloses
// them, that code may call by the name.
func (a *assignment) retrieved(name string) []*code.Entity {
	var found []*code.Entity
	for _, pick := range a.Result.Picks {
		for e := pick.Entity; e != nil && e.File.Path != a.blank.File.Path; e = e.Enclosing() {
			if e.Name == name && e.Parent == 0 && e.Receiver == "" || e.Index == 0 && e.File.Package == name {
				found = append(found, e)
			}
		}
	}
	return found
}

// displaced returns the imports of the retrieved entities that the draft defines
// anew or imports from a place where they aren't.
func (a *assignment) displaced(r *revision) []string {
	var names, lines []string
	for _, e := range r.written {
		if e != r.function && e.Parent == 0 && e.Receiver == "" {
			names = append(names, e.Name)
		}
	}
	for _, imported := range r.file.Imports {
		isOld := slices.ContainsFunc(a.blank.File.Imports, func(old code.Import) bool { return old.Local == imported.Local })
		resolves := slices.ContainsFunc(r.graph.Imports(r.file), func(e *code.Entity) bool { return e.Name == imported.Name })
		if !isOld && !resolves && imported.Name != "" && !a.isLibrary(imported.Module) {
			names = append(names, imported.Local)
		}
	}
	for _, name := range names {
		if found := a.retrieved(name); len(found) > 0 && found[0].Kind != code.Module {
			if line := r.importLine(found[0]); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// isLibrary tells a module that exists outside the repository from a made-up one,
// as far as the standard library and the retrieved files' imports show.
func (a *assignment) isLibrary(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return a.language.WellKnownImport(top) != "" || slices.ContainsFunc(a.retrievedFiles(), func(file *code.File) bool {
		return slices.ContainsFunc(file.Imports, func(imported code.Import) bool {
			return imported.Module == module && imported.Name == ""
		})
	})
}

func (a *assignment) retrievedFiles() []*code.File {
	files := []*code.File{a.blank.File}
	for _, pick := range a.Result.Picks {
		files = append(files, pick.Entity.File)
	}
	return files
}

// importsFor returns the lines that may bind a name, best first: what the model
// was shown, what it knows, and then what it can only have guessed.
func (a *assignment) importsFor(r *revision, name string) []string {
	line := func(e *code.Entity) string { return cmp.Or(r.graph.Linker(r.file).Import(r.file, e), r.importLine(e)) }
	var lines, modules []string
	for _, e := range a.retrieved(name) {
		if e.Kind == code.Module {
			modules = append(modules, line(e))
		} else {
			lines = append(lines, line(e))
		}
	}
	lines = append(append(lines, modules...), a.language.WellKnownImport(name))
	var others []string
	for _, e := range a.declaredElsewhere(r, name) {
		others = append(others, line(e))
	}
	slices.Sort(others)
	if others = slices.Compact(others); len(others) == 1 {
		lines = append(lines, others[0])
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// declaredElsewhere leaves out variables, whose names code reuses freely, and
// test code unless the target is some.
func (a *assignment) declaredElsewhere(r *revision, name string) []*code.Entity {
	language := a.language
	var found []*code.Entity
	for _, hit := range r.view.Declared(name) {
		if e := r.view.Entity(hit); e.Name == name && e.Parent == 0 && e.Receiver == "" && (e.Kind != code.Variable || e.Is(code.Constant)) {
			found = append(found, e)
		}
	}
	for _, filePath := range r.view.Workspace(language).Paths {
		if path.Base(path.Dir(filePath)) == name {
			if file := r.view.File(filePath); file != nil && file.Package == name {
				found = append(found, file.Module())
			}
		}
	}
	return slices.DeleteFunc(found, func(e *code.Entity) bool {
		isForeignTest := language.IsTest(e.File.Path) && !language.IsTest(r.file.Path)
		return e.File == r.file || isForeignTest || e.Is(code.Private) || !r.graph.Linker(r.file).Usable(r.function, e)
	})
}

// circularImports returns the new imports of files that import the target's.
func (a *assignment) circularImports(r *revision) []string {
	var lines []string
	for _, e := range r.graph.Imports(r.file) {
		binds := func(imported code.Import) bool { return imported.Local == e.Name }
		if slices.ContainsFunc(r.file.Imports, binds) && !slices.ContainsFunc(a.blank.File.Imports, binds) && r.isImportedBy(e.File) {
			lines = append(lines, r.importLine(e))
		}
	}
	return lines
}

func (r *revision) isImportedBy(start *code.File) bool {
	const maxFiles = 2000
	seen := map[string]bool{start.Path: true}
	for queue := []*code.File{start}; len(queue) > 0 && len(seen) < maxFiles; queue = queue[1:] {
		for _, e := range r.graph.Imports(queue[0]) {
			if !seen[e.File.Path] {
				seen[e.File.Path], queue = true, append(queue, e.File)
			}
		}
	}
	return seen[r.file.Path]
}
