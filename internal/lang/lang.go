// Package lang is the contract between featlens and a programming language.
// Each language implements it in a package below this one, and nothing outside
// those packages knows a language.
//
// All text here is UTF-8 with "\n" line ends, and all paths are slash-separated
// and relative to the repository's root.
package lang

import "featlens/internal/code"

// Role is the part that a file plays for a language.
type Role uint8

// The roles of a file.
const (
	Foreign Role = iota
	Source       // has facts
	Project      // steers resolution, such as go.mod
)

// Language is three plain parts: a reader, a linker and a value of traits. Its
// functions are safe for concurrent use.
type Language struct {
	Reader
	// Link returns a linker for one query.
	Link func(*Workspace) Linker
	Traits
}

// Reader turns one file's text into what featlens knows of it.
type Reader struct {
	// Extract returns the facts of a file, all but the entities' Terms. Broken
	// syntax costs only the broken definitions; an error is the reason to skip
	// the whole file.
	Extract func(path string, text []byte) (*code.File, error)
	// Outline reads a file or any fragment of one, however broken.
	Outline func(path, text string) Outline
	// Calls reads a whole file.
	Calls func(path, text string) Calls
}

// Linker resolves names across files, loading only those that it needs. It
// serves one goroutine. The same calls give the same answers, cycles in the code
// end, and lists have no duplicates.
//
// An entity passed in may be a planned one: its File, Parent, Receiver, Name
// and Kind are set and it is in File.Entities, but it has no text yet. So may the
// type around it.
type Linker interface {
	// Name returns the qualified name. Overloads share theirs.
	Name(e *code.Entity) string
	// Owner returns the type that e is a member of, else its module, and nil for
	// a module.
	Owner(e *code.Entity) *code.Entity
	// Members returns a type's own members, wherever they are declared, or all
	// that a module offers to a file that imports it.
	Members(e *code.Entity) []*code.Entity
	// Bases returns the direct supertypes and embedded types.
	Bases(class *code.Entity) []*code.Entity
	// Overrides reports whether member takes the place of base, a member of the same
	// name, in a type that has both. Whether there is such a type is for the caller to tell.
	Overrides(member, base *code.Entity) bool
	// Selects reports whether from, which uses one of a set of overloads, may mean this one.
	Selects(from, overload *code.Entity) bool
	// Uses resolves e.Refs. Instantiating a class is a call of the class, and of
	// its constructor if that has a name of its own.
	Uses(e *code.Entity) []code.Link
	// Types returns the repository's types in what a value holds or a callable
	// returns, the elements of containers included.
	Types(e *code.Entity) []*code.Entity
	// ParamTypes is like Types for a callable's parameters.
	ParamTypes(callable *code.Entity) []*code.Entity
	// Imports returns what the file imports and uses: the definitions, or the
	// module for an import of a whole module or a wildcard. An import that
	// nothing in the file uses must be left out, or it would betray a masked body.
	Imports(file *code.File) []*code.Entity
	// Binds returns what an import would bind in the file: a definition, a module,
	// or nil for something that isn't in the repository.
	Binds(file *code.File, imported code.Import) *code.Entity
	// Peers returns the paths of the other files whose top-level names the file
	// sees with no import. It loads no file.
	Peers(file *code.File) []string
	// Usable reports whether the body of from may legally refer to e, given an
	// import.
	Usable(from, e *code.Entity) bool
	// Import returns the line that the file lacks in order to name e, or the
	// type that holds it where e is reached through that type's name. It returns
	// "" when none is needed.
	Import(file *code.File, e *code.Entity) string
	// Unresolved returns the names in the callables that nothing visible binds,
	// sorted by name. They are judged as one piece of new code, in which one
	// can't vouch for a name that another uses.
	Unresolved(callables ...*code.Entity) []Unknown
	// JudgeImport says whether one of the file's imports asks the repository for what it lacks,
	// whether or not anything uses it. It returns the zero value if not.
	JudgeImport(file *code.File, imported code.Import) Unknown
}

// NoPlace is the path, less its extension, of the file that Import gets for a question with no
// target. A language may take it for a new file at the root.
const NoPlace = "unwritten_0_"

// Unknown is a name that code uses, and that nothing in sight declares.
type Unknown struct {
	// Name is an identifier that is unbound or whose import leads nowhere, or
	// "owner.member" for a member that one of the repository's modules or types lacks.
	Name string
	// Module is the specifier of the name's import, if it is the whole module that is missing.
	Module string
	// Certain is set when the code can't work as it stands. Otherwise something
	// out of sight may bind the name, such as a library's base class or wildcard
	// import, so it is worth importing but is no reason to refuse the code.
	Certain bool
	// IsLikely is set for a name that isn't Certain only because of where it stands, as in a macro's arguments.
	IsLikely bool
	// IsGlobal is set for a name that some platform binds everywhere, but that a
	// library may mean something else by, such as Text in a browser.
	IsGlobal bool
}
