package code

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// File holds the facts of one source file. They depend on that file's path and
// text alone, so they can be cached by content, and they never change once
// built, so queries can share them.
type File struct {
	Path string
	// Package is the package that the file declares, where a language has that.
	Package string
	// Entities starts with the module. Parents precede their children, and
	// callables are in source order.
	Entities []*Entity
	Imports  []Import
	// Exprs is indexed by ExprID.
	Exprs []Expr
	// Errors are the lines that don't parse.
	Errors []int32
	// Unchecked are the names that the file may use although nothing declares them,
	// such as one that it tests for first. It is sorted, and "*" stands for all.
	Unchecked []string

	indexed  sync.Once
	children map[int32][]*Entity
	named    map[childKey]*Entity
	// isAlone spares most entities the search for a namesake.
	isAlone []bool
	tables  atomic.Value
}

// Import is one name that a file takes from elsewhere, or passes on.
type Import struct {
	// Module is the specifier as written, such as "../x" or "a.b".
	Module string
	// Name is what is taken from the module: "" for the module itself, and "*"
	// for everything in it.
	Name string
	// Local is the name that the import binds.
	Local string
	// Scope is the local name of the inline module that has the import, or "" for the file.
	Scope string
	// Unused is set when nothing in the file can refer to Local. A masked file
	// loses such imports, since they might be the hidden body's.
	Unused bool
	// Flags mean what the language wants.
	Flags uint8
}

// ExprID is an index into File.Exprs. Zero stands for an unknown expression.
type ExprID int32

// Expr is a node in a language's own summary of an expression or a type: just
// enough to work out, once other files are at hand, what it refers to.
type Expr struct {
	Op   uint8 // defined by the language; zero is unknown
	N    int32 // a small number, such as an entity's index or an argument's position
	Name string
	Args []ExprID
}

// Module returns the entity that stands for the whole file.
func (f *File) Module() *Entity { return f.Entities[0] }

// ModuleOf returns the module that has the import.
func (f *File) ModuleOf(imported Import) *Entity {
	module := f.Module()
	for rest := imported.Scope; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, ".")
		for _, child := range module.Children() {
			if child.Name == name && child.Is(Inline) {
				module = child.Canonical()
			}
		}
	}
	return module
}

// IsUnchecked reports whether Unchecked covers the name.
func (f *File) IsUnchecked(name string) bool {
	return slices.Contains(f.Unchecked, name) || slices.Contains(f.Unchecked, "*")
}

// Tables is where a language may keep what it works out from these facts alone, for all its linkers to share.
func (f *File) Tables() *atomic.Value { return &f.tables }

type childKey struct {
	parent         int32
	receiver, name string
}

func (f *File) index() {
	f.indexed.Do(func() {
		f.children, f.isAlone = map[int32][]*Entity{}, make([]bool, len(f.Entities))
		f.named = make(map[childKey]*Entity, len(f.Entities))
		for _, e := range f.Entities[1:] {
			f.children[e.Parent] = append(f.children[e.Parent], e)
			key := childKey{e.Parent, e.Receiver, e.Name}
			if e.Is(Local | Extension) {
				continue
			}
			first := f.named[key]
			if f.isAlone[e.Index] = first == nil; first != nil {
				f.isAlone[first.Index] = false
			}
			if first == nil || e.standing() > first.standing() {
				f.named[key] = e
			}
		}
	})
}

// standing ranks the definitions that share a name: that of the usual configuration comes
// first, then an accessible one, then one that is written out, and then one with a real body.
func (e *Entity) standing() int {
	standing := 0
	if !e.Is(Unusual) {
		standing += 8
	}
	if !e.Is(Private) {
		standing += 4
	}
	if !e.Is(Generated) {
		standing += 2
	}
	if !e.Is(Stub) {
		standing++
	}
	return standing
}

// Children returns the entities declared directly within e, in source order.
func (e *Entity) Children() []*Entity {
	e.File.index()
	return e.File.children[e.Index]
}

// Child returns the canonical entity with that name declared directly within
// e, or nil. Units, extensions and methods with a Receiver, are not found this way.
func (e *Entity) Child(name string) *Entity {
	e.File.index()
	return e.File.named[childKey{e.Index, "", name}]
}

// Canonical returns the one definition that stands for all of the same name in
// the same scope, such as overloads.
func (e *Entity) Canonical() *Entity {
	if e.Index == 0 || e.Is(Local|Extension) {
		return e
	}
	if e.File.index(); int(e.Index) < len(e.File.isAlone) && e.File.isAlone[e.Index] && e.File.Entities[e.Index] == e {
		return e
	}
	if first := e.File.named[childKey{e.Parent, e.Receiver, e.Name}]; first != nil && first.Is(Inline) == e.Is(Inline) {
		return first
	}
	return e
}

// Namesakes returns the file's entities that have the local name of e, which may be of another version of the file.
func (f *File) Namesakes(e *Entity) (found []*Entity) {
	for _, other := range f.Entities[1:] {
		if other.Name == e.Name && other.LocalName() == e.LocalName() {
			found = append(found, other)
		}
	}
	return found
}

// CallableAt returns the innermost callable whose text covers the line, or nil. The line of a
// function's name is its own, though a unit may start there too.
func (f *File) CallableAt(line int) *Entity {
	var found *Entity
	for _, e := range f.Entities {
		isTaken := found != nil && e.Is(Local) && int(found.Line) == line
		if e.Kind.Callable() && !e.Is(Generated) && int(e.Start) <= line && line <= int(e.End) && !isTaken {
			found = e
		}
	}
	return found
}
