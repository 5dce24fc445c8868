// Package resolve holds what the linkers of all languages need.
//
// A language with no evaluator of its own reads code into this package's
// expressions with a Builder, and embeds a Resolver in its linker. The Resolver
// follows imports, re-exports and globs, looks members up through inheritance, and
// infers simple types, generic ones too. What is particular to the language is in its Rules.
//
// Every linker shares the rest: Locals, Memo, Unresolved and the small helpers.
package resolve

import (
	"featlens/internal/code"
	"featlens/internal/lang"
)

// Rules are what a Resolver must be told about a language. Those that are marked optional may be nil.
type Rules struct {
	// Locate returns the location of the module that the file names by a specifier, or "" if it is not in
	// the repository. A location is a slash-separated path, below which lie the locations of submodules.
	Locate func(file *code.File, specifier string) string
	// Module returns the module at a location. One that is only a folder exists without an entity.
	Module func(location string) (module *code.Entity, exists bool)
	// Walk takes the place of Locate and Module in a language whose specifiers are paths of names. It returns
	// what one means within a module: another module, or a type whose members can be imported.
	Walk func(from *code.Entity, specifier string) Symbol
	// GlobTakes reports whether an import of everything in the module takes the name. It is optional.
	GlobTakes func(module *code.Entity, name string) bool
	// Sees reports whether one module's globs take the private definitions and imports of another. Without it, all do.
	Sees func(importer, module *code.Entity) bool
	// Fits reports whether a definition is in a namespace. A language with only one leaves it out.
	Fits func(e *code.Entity, space Space) bool
	// Outer may find a name that no definition or import of a module binds, such as a dependency's. It is optional.
	Outer func(module *code.Entity, name string, space Space) *code.Entity
	// IsBuiltin reports whether a name that nothing binds is the language's own,
	// and so leads to none of the repository's types.
	IsBuiltin func(name string) bool

	// Bases returns a type's supertypes where they are declared apart from it. It is optional.
	Bases func(class *code.Entity) []*code.Entity
	// Member finds a member along a type's Lineage, or returns nil. A language
	// that declares members apart from their type looks for them here.
	Member func(lineage []*code.Entity, name string, space Space) *code.Entity
	// Forward may find the OpMember that an object's type lacks, and says which value holds it, such as
	// the one behind a pointer. It is optional.
	Forward func(file *code.File, member code.Expr, object Value) (holder Value, found *code.Entity)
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
	// Select may correct what an object's OpMember is, given what its declaration says. A
	// framework's base class, which is out of sight, gives members of its own.
	Select func(file *code.File, member code.Expr, object Value, declared []Value) []Value
}

// Resolver answers one query's questions, and remembers what it has worked out.
// It has the methods of lang.Linker that don't depend on the language.
type Resolver struct {
	workspace *lang.Workspace
	rules     Rules

	globals  Memo[scopedName, Symbol]
	bindings Memo[scopedName, binder]
	values   Memo[exprKey, []Value]
	lineages Memo[*code.Entity, []*code.Entity]
	depth    int
}

// New returns a resolver for one query.
func New(workspace *lang.Workspace, rules Rules) *Resolver {
	return &Resolver{workspace: workspace, rules: rules}
}
