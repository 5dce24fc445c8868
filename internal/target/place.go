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
	"featlens/internal/text"
	"featlens/internal/usage"
)

// Place is where a function is or will be, in the real file.
type Place struct {
	Language *lang.Language
	// File holds the real file's facts. For a file that doesn't exist yet, IsNew
	// is set and it has only a module.
	File  *code.File
	IsNew bool
	// Function is nil for one that doesn't exist yet. That goes in Owner, a type
	// or File's module, and is called Name, which may be empty.
	Function, Owner *code.Entity
	Name            string
}

// Locate finds the place that a target names, in a view of the whole snapshot. The
// target's path starts from dir, or from the root if that is empty.
func Locate(view *index.View, dir, target string) (*Place, error) {
	snapshot := view.Snapshot()
	a, err := parseAddress(target)
	if err != nil {
		return nil, err
	}
	if a.path, err = relative(snapshot, dir, a.path); err != nil {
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
		err = place.findName(view, a.name)
	}
	if err == nil && place.Function == nil && place.Owner.Index == 0 {
		place.Owner = cmp.Or(language.MainClass(place.File), place.Owner)
	}
	return place, err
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
			break
		}
	}
	return file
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
		case e.Canonical() != e, e.Is(code.Generated): // To name a generated method is to write one in its place.
		case local == name:
			exact = append(exact, e)
		case e.Kind.Callable() && strings.HasSuffix(local, "."+name) && (strings.Contains(name, ".") || needsNoOwner):
			bySuffix = append(bySuffix, e)
		}
	}
	if found := slices.Concat(exact, bySuffix); len(found) > 0 {
		switch e := found[0]; {
		case e.Kind.Callable():
			p.Function = e
		case e.Kind.IsType():
			p.Owner = e
		default:
			return usage.Errorf("%s in %s is of kind %s, and a target is a function%s", name, p.File.Path, e.Kind, p.nearestFunctions(name))
		}
		return nil
	}
	if isLabel(name) {
		return usage.Errorf("there is no %s in %s%s", name, p.File.Path, p.nearestFunctions(name))
	}
	dot := strings.LastIndexByte(name, '.')
	if p.Name = name[dot+1:]; dot < 0 {
		return nil
	}
	if p.Owner = p.findType(view, name[:dot]); p.Owner == nil {
		return usage.Errorf("there is no class %s in %s; add it first, or name another%s",
			name[:dot], p.File.Path, p.nearestFunctions(name))
	}
	return nil
}

// isNested reports whether a function stands so deep that its author knows it by its last name alone:
// in another function, in a wrapper, or in a section of an object such as a component's methods.
func isNested(e *code.Entity) bool {
	return e.Is(code.Local) || e.Enclosing().IsWrapper() || e.Enclosing().Kind == code.Attribute
}

// findType looks in the file, and then beside it for a type whose methods may
// stand in other files than it does.
func (p *Place) findType(view *index.View, name string) *code.Entity {
	for _, e := range p.File.Entities {
		if e.Kind.IsType() && !e.Is(code.Generated) && e.LocalName() == name {
			return e
		}
	}
	for _, hit := range view.Declared(name) {
		if path.Dir(hit.Path) == path.Dir(p.File.Path) && view.Language(hit.Path) == p.Language && p.Language.MethodsApart {
			if e := view.Entity(hit); e.Kind.IsType() && e.Name == name {
				return e
			}
		}
	}
	return nil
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

// Plan adds a function with no text yet to file, which is a version of the
// place's file that nothing has read yet, and returns it.
func (p *Place) Plan(file *code.File) *code.Entity {
	planned := &code.Entity{File: file, Index: int32(len(file.Entities)), Name: p.Name, Kind: code.Function, Flags: code.Stub}
	planned.Terms.Name = text.NewAnalyzer().Distinct(p.Name)
	if p.Owner.Kind.IsType() {
		planned.Kind = code.Method
		if p.Language.MethodsApart {
			planned.Receiver = p.Owner.Name
		} else if owner := file.At(code.Location{Line: p.Owner.Line, Name: p.Owner.Name}); owner != nil {
			planned.Parent = owner.Index
		}
	}
	planned.Line = file.Entities[planned.Parent].End + 1
	if p.IsNew {
		planned.Line = 1
	}
	planned.Start, planned.End = planned.Line, planned.Line
	file.Entities = append(file.Entities, planned)
	return planned
}
