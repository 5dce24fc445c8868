// Package resolve holds what the linkers of all languages need.
//
// A language with no evaluator of its own reads code into this package's
// expressions with a Builder, and embeds a Resolver in its linker. The Resolver
// follows imports, re-exports and globs, looks members up through inheritance, and
// infers simple types. What is particular to the language is in its Rules.
//
// Every linker shares the rest: Locals, Memo, Unresolved and the small helpers.
package resolve

import (
	"featlens/internal/code"
	"featlens/internal/lang"
)

// Rules are what a Resolver must be told about a language. All must be set.
//
// A module is identified by its location: a slash-separated path, below which
// lie the locations of its submodules.
type Rules struct {
	// Locate returns the location of the module that the file names by a
	// specifier, or "" if it is not in the repository.
	Locate func(file *code.File, specifier string) string
	// Module returns the module at a location. One that is only a folder exists
	// without an entity.
	Module func(location string) (module *code.Entity, exists bool)
	// GlobTakes reports whether an import of everything in the module takes the name.
	GlobTakes func(module *code.Entity, name string) bool
	// IsBuiltin reports whether a name that nothing binds is the language's own,
	// and so leads to none of the repository's types.
	IsBuiltin func(name string) bool

	// Member finds a member along a type's Lineage, or returns nil. A language
	// that declares members apart from their type looks for them here.
	Member func(lineage []*code.Entity, name string) *code.Entity
	// Guess may find the OpMember of an object of which nothing is known.
	Guess func(file *code.File, member code.Expr) *code.Entity
	// Constructor names the method that calling a class runs.
	Constructor string
	// Operators names the methods behind OpCall, OpIndex, OpElement and OpEntered.
	Operators map[uint8]string
	// Containers says what the methods of the built-in containers return.
	Containers map[string]Yield
	// Evaluate works out the operations from FirstLanguageOp on.
	Evaluate func(file *code.File, expr code.Expr) []Value
	// Target returns the definition that a reference with such an operation names, or nil.
	Target func(file *code.File, expr code.Expr) *code.Entity
	// Select may correct what an object's member is, given what its declaration says. A
	// framework's base class, which is out of sight, gives members of its own.
	Select func(object Value, name string, declared []Value) []Value
}

// Resolver answers one query's questions, and remembers what it has worked out.
// It has the methods of lang.Linker that don't depend on the language.
type Resolver struct {
	workspace *lang.Workspace
	rules     Rules

	globals  Memo[scopedName, Symbol]
	values   Memo[exprKey, []Value]
	lineages Memo[*code.Entity, []*code.Entity]
	depth    int
}

// New returns a resolver for one query.
func New(workspace *lang.Workspace, rules Rules) *Resolver {
	return &Resolver{workspace: workspace, rules: rules}
}
