package target

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/usage"
)

// Place is where a function is or will be, in the real file.
type Place struct {
	Language *lang.Language
	// File holds the real file's facts. For a file that doesn't exist yet, IsNew
	// is set and it has only a module.
	File  *code.File
	IsNew bool
	// Function is nil for one that doesn't exist yet. That is called Name, which may be empty.
	Function *code.Entity
	Name     string
	// Owner is the innermost existing entity around a new function: File's module, a type, an
	// object or another function.
	Owner *code.Entity
	// NewOwners stand between Owner and a new function, outermost first, and don't exist either:
	// its class, or the suite around a new test.
	NewOwners []string
	// ExportPrefix is what the target put before a new function's name to export it, such as "module.exports.".
	ExportPrefix string
	// Taken is the variable or attribute that has a new function's name now, or nil.
	Taken *code.Entity
	// Notes are sentences that point to what a new name may have been meant for.
	Notes []string
}

// Locate finds the place that a target names, in a view of the whole snapshot. The
// target's path starts from dir, or from the root if that is empty.
func Locate(view *index.View, dir, target string) (*Place, error) {
	snapshot := view.Snapshot()
	a, err := parseAddress(target)
	if err != nil {
		return nil, err
	}
	if a.path, err = Relative(snapshot, dir, a.path); err != nil {
		return nil, err
	}
	language, role := snapshot.Of(a.path)
	place := &Place{Language: language, File: view.File(a.path), IsNew: !snapshot.Has(a.path)}
	if place.IsNew {
		if err := checkNewFile(snapshot, a, role); err != nil {
			return nil, err
		}
		place.File = NewFile(view, a.path)
	}
	place.Owner = place.File.Module()
	switch {
	case a.line > 0:
		err = place.findLine(a.line)
	case a.name != "":
		err = place.findName(view, withShortTitles(a.name))
	}
	if err == nil && place.Function == nil {
		place.giveClass()
		place.giveExtension()
		place.noteNearMisses(view)
	}
	return place, err
}

// giveClass moves a new function from the module to the file's class, where it can't stand outside one.
func (p *Place) giveClass() {
	if !p.Language.NeedsClass || p.Owner.Index != 0 || len(p.NewOwners) > 0 {
		return
	}
	if main := p.Language.MainClass(p.File); main != nil {
		p.Owner = main
	} else if p.NewOwners = []string{p.Owner.Name}; p.Name == p.Owner.Name {
		p.Name = "" // The target named the class.
	}
}

// giveExtension moves a new method from its type to the file's block of that type's own methods, if there is one.
func (p *Place) giveExtension() {
	for _, e := range p.File.Entities {
		if p.Owner.Kind == code.Class && e.Is(code.Extension) && e.Bases == nil && e.LocalName() == p.Owner.LocalName() {
			p.Owner = e
		}
	}
}

// IsInTests reports whether the place is in test code.
func (p *Place) IsInTests() bool {
	return p.Language.InTests(cmp.Or(p.Function, p.Owner)) || p.startsTests()
}

// startsTests reports whether the function's new owner is the module in which a file keeps its own tests.
func (p *Place) startsTests() bool {
	return len(p.NewOwners) > 0 && p.NewOwners[0] == p.Language.Tests.Module
}

func checkNewFile(snapshot *index.Snapshot, a address, role lang.Role) error {
	for _, skip := range snapshot.Skipped() {
		if skip.Path == a.path || strings.HasPrefix(a.path, skip.Path+"/") {
			return usage.Errorf("%s is not indexed: %s", skip.Path, skip.Reason)
		}
	}
	_, err := os.Lstat(filepath.Join(snapshot.Root, a.path))
	switch {
	case role != lang.Source:
		return usage.Errorf("%q is not a source file in a language that featlens reads; "+
			"a target is path, path:line or path::Class.method%s", a.path, nearestPaths(snapshot, a.path))
	case err == nil && !snapshot.IsOverlaid(a.path):
		return usage.Errorf("%s is not indexed, because .gitignore or .featlensignore excludes it or it is an installed or vendored package; "+
			"remove that rule, or make its folder the root with --repo", a.path)
	case a.line > 0:
		return usage.Errorf("there is no file %s%s", a.path, nearestPaths(snapshot, a.path))
	}
	return nil
}

// NewFile returns the facts of an empty file in its folder's package.
func NewFile(view *index.View, filePath string) *code.File {
	file := code.NewBuilder(filePath, nil).File
	file.Module().Flags = code.Hidden
	for _, sibling := range view.Beside(filePath) {
		if file.Package = view.File(sibling).Package; !view.Language(sibling).IsTest(sibling) {
			return file
		}
	}
	if language := view.Language(filePath); file.Package == "" && language.Layout.Opening != nil {
		opening := language.Layout.Opening(filePath, Relatives(view, filePath), file)
		if opened, err := language.Extract(filePath, []byte(opening)); err == nil {
			file.Package = opened.Package
		}
	}
	return file
}

// Relatives returns the other files of a file's folder and language. If it has none, it returns
// the nearest file elsewhere, which still shows how folders map to packages.
func Relatives(view *index.View, filePath string) (files []*code.File) {
	for _, sibling := range view.Beside(filePath) {
		files = append(files, view.File(sibling))
	}
	if len(files) > 0 {
		return files
	}
	if paths := sourcePaths(view, view.Language(filePath)); len(paths) > 0 {
		nearest := slices.MaxFunc(paths, func(a, b string) int {
			return lang.SharedFolders(filePath, a) - lang.SharedFolders(filePath, b)
		})
		files = append(files, view.File(nearest))
	}
	return files
}

// sourcePaths leaves the language's project files out of its workspace.
func sourcePaths(view *index.View, language *lang.Language) []string {
	return slices.DeleteFunc(slices.Clone(view.Workspace(language).Paths), func(filePath string) bool {
		_, role := view.Snapshot().Of(filePath)
		return role != lang.Source
	})
}

func (p *Place) findLine(line int) error {
	if last := int(p.File.Module().End); line > last+1 {
		return usage.Errorf("%s has only %d lines, so there is no line %d%s", p.File.Path, last, line, p.nearestFunctions(""))
	}
	if p.Function = p.File.CallableAt(line); p.Function != nil {
		return nil
	}
	for _, e := range p.File.Entities {
		canHold := e.Kind.IsType() && !e.Is(code.Generated) && (!e.IsWrapper() || !p.Language.MethodsApart)
		if canHold && int(e.Start) <= line && line <= int(e.End) {
			p.Owner = e
		}
	}
	return nil
}

func (p *Place) findName(view *index.View, name string) error {
	var exact, bySuffix []*code.Entity
	main := p.Language.MainClass(p.File)
	for _, e := range p.File.Entities[1:] {
		needsNoOwner := e.Enclosing() == main || isNested(e)
		switch local := e.LocalName(); {
		case e.Canonical() != e, e.Is(code.Generated | code.Extension): // To name a generated method is to write one in its place.
		case local == name:
			exact = append(exact, e)
		case e.Kind.Callable() && strings.HasSuffix(local, "."+name) && (strings.Contains(name, ".") || needsNoOwner):
			bySuffix = append(bySuffix, e)
		}
	}
	found := cmp.Or(slices.Concat(exact, bySuffix)...)
	if p.Language.FieldsApart {
		isField := func(e *code.Entity) bool { return e.Kind == code.Attribute && !e.Is(code.Static) }
		found = cmp.Or(slices.DeleteFunc(slices.Concat(exact, bySuffix), isField)...)
	}
	switch {
	case found == nil:
		if p.Owner = cmp.Or(p.findExtended(view, name), p.Owner); p.Owner.Index != 0 {
			return nil
		}
	case found.Kind.Callable():
		p.Function = found
		return nil
	case found.Kind.IsType():
		p.Owner = found
		return nil
	}
	rest := p.findOwner(view, name)
	if rest == name {
		for _, prefix := range p.Language.ExportPrefixes {
			if bare, isExport := strings.CutPrefix(name, prefix); isExport {
				p.ExportPrefix = prefix
				return p.findName(view, bare)
			}
		}
	}
	parts := withWholeCallee(splitName(rest), p.Owner)
	if slices.ContainsFunc(parts, func(part string) bool { return !isName(p.Language, part) }) {
		return notAName(name)
	}
	p.NewOwners, p.Name, p.Taken = parts[:len(parts)-1], parts[len(parts)-1], found
	return nil
}

// findOwner sets the innermost existing entity that a new name starts with, and returns the rest of the name.
func (p *Place) findOwner(view *index.View, name string) (rest string) {
	for dot := strings.LastIndexByte(name, '.'); dot > 0; dot = strings.LastIndexByte(name[:dot], '.') {
		owner := p.findHolder(view, name[:dot])
		// In `router.get("/users")` the variable is the callee's, and doesn't hold the handler.
		if owner != nil && (owner.Kind.Callable() || owner.IsWrapper() || !code.IsLabel(splitName(name[dot+1:])[0])) {
			p.Owner = owner
			return name[dot+1:]
		}
	}
	return name
}

// isNested reports whether a function stands so deep that its author knows it by its last name alone:
// in another function, in a wrapper, or in a section of an object such as a component's methods.
func isNested(e *code.Entity) bool {
	return e.Is(code.Local) || e.Enclosing().IsWrapper() || e.Enclosing().Kind == code.Attribute
}

// findHolder looks for an entity by its name or the end of it, as in a component's "methods". It looks
// in the file, and then beside it for a type whose methods may stand in other files than it does.
func (p *Place) findHolder(view *index.View, name string) *code.Entity {
	var types, others, bySuffix []*code.Entity
	for _, e := range p.File.Entities[1:] {
		switch local := e.LocalName(); {
		case e.Is(code.Generated | code.Extension):
		case local == name && e.Kind.IsType():
			types = append(types, e)
		case local == name:
			others = append(others, e)
		case strings.HasSuffix(local, "."+name) && (e.Kind.IsType() || e.Kind.IsValue() && e.Enclosing().Kind.IsValue()):
			bySuffix = append(bySuffix, e)
		}
	}
	if found := cmp.Or(slices.Concat(types, canonicalFirst(others), bySuffix)...); found != nil {
		return found
	}
	for _, hit := range view.Declared(name) {
		if path.Dir(hit.Path) == path.Dir(p.File.Path) && view.Language(hit.Path) == p.Language && p.Language.MethodsApart {
			if e := view.Entity(hit); e.Kind.IsType() && !e.IsWrapper() && e.Name == name {
				return e
			}
		}
	}
	return p.findExtended(view, name)
}

// findExtended returns the nearest type of that name in another file, if this one extends or imports it.
func (p *Place) findExtended(view *index.View, name string) (nearest *code.Entity) {
	if !p.Language.HasExtensions() {
		return nil
	}
	extends := slices.ContainsFunc(p.File.Entities, func(e *code.Entity) bool { return e.Is(code.Extension) && e.Name == name })
	imports := slices.ContainsFunc(p.File.Imports, func(imported code.Import) bool { return imported.Local == name })
	if !extends && !imports {
		return nil
	}
	for _, hit := range view.Declared(name) {
		isNearer := nearest == nil || lang.SharedFolders(hit.Path, p.File.Path) > lang.SharedFolders(nearest.File.Path, p.File.Path)
		if hit.Kind == code.Class && view.Language(hit.Path) == p.Language && isNearer && view.Entity(hit).Name == name {
			nearest = view.Entity(hit)
		}
	}
	return nearest
}

func (p *Place) nearestFunctions(written string) string {
	var names []string
	for _, e := range p.File.Entities {
		if e.Kind.Callable() && !e.Is(code.Generated) && e.Canonical() == e {
			names = append(names, p.File.Path+"::"+e.LocalName())
		}
	}
	return nearest(p.File.Path+"::"+written, names, lastName)
}

// Documentation returns the doc comment of the place's function, or says why there is none.
func (p *Place) Documentation(snapshot *index.Snapshot) (string, error) {
	const remedy = "say what it should do with a requirement (-r)"
	switch path := p.File.Path; {
	case p.IsNew:
		return "", usage.Errorf("there is no file %s; for a function in a new file, %s%s", path, remedy, nearestPaths(snapshot, path))
	case p.Taken != nil:
		return "", usage.Errorf("%s in %s is of kind %s, and a target is a function%s",
			p.Taken.LocalName(), path, p.Taken.Kind, p.nearestFunctions(p.Name))
	case len(p.NewOwners) > 0 && !code.IsLabel(p.NewName()):
		return "", usage.Errorf("there is no class %s in %s; for a new one, %s%s", p.NewOwners[0], path, remedy, p.nearestFunctions(p.NewName()))
	case code.IsLabel(p.NewName()) && p.Name != "":
		return "", usage.Errorf("there is no %s in %s; for a new one, %s%s", p.NewName(), path, remedy, p.nearestFunctions(p.NewName()))
	case p.Function == nil && p.Name != "":
		return "", usage.Errorf("there is no function %s in %s; for a new one, %s%s", p.Name, path, remedy, p.nearestFunctions(p.Name))
	case p.Function == nil:
		return "", usage.Errorf("the target is no function in %s; for a new one, %s%s", path, remedy,
			p.nearestFunctions(p.Owner.LocalName()))
	case p.Function.Doc == "":
		return "", usage.Errorf("%s has no doc comment; write one, or %s", p.Function.LocalName(), remedy)
	}
	return p.Function.Doc, nil
}
