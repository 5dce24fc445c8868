package resolve

import (
	"slices"

	"featlens/internal/code"
)

// The operations of a code.Expr that a Resolver evaluates. Locals never appear:
// the reader puts the expression that a local holds in its place.
const (
	OpGlobal    uint8 = iota + 1 // Name, looked up in a module; N is made by Space.In
	OpModule                     // the module that Name specifies; N is as for OpGlobal
	OpMember                     // Args[0].Name in the Space N; Args[1] may be the argument that a Yield needs
	OpCall                       // the result of calling Args[0]
	OpSelf                       // an instance of the class at index N, or of a subclass
	OpClass                      // the class at index N, or a subclass
	OpSuper                      // the ancestors of the class at index N
	OpInstance                   // an instance of the class Args[0]
	OpList                       // a container whose elements are any of Args
	OpMap                        // a mapping whose values are any of Args
	OpTuple                      // exactly Args
	OpElement                    // what iterating over Args[0] gives
	OpIndex                      // Args[0][N], where N is negative if it isn't known
	OpEither                     // any of Args
	OpEntered                    // what Args[0] holds for a block, as in Python's "with"
	OpAlias                      // an alias of the type of Args[0], or a function with no entity that returns it
	OpUntyped                    // a parameter or local called Name, of unknown type
	OpParameter                  // the type parameter at position N of the receiver's type, counted from 1, or SelfParameter. Args are its bounds.
	OpExternal                   // a value whose type is none of the repository's

	// FirstLanguageOp and those above it are left to Rules.Evaluate.
	FirstLanguageOp
)

// The flags of a code.Import.
const (
	ImportBindsNothing = 1 << iota // it only loads its module
	ImportIsPrivate                // only the modules for which Rules.Sees holds can take it over

	// FirstImportFlag and the bits above it are the language's.
	FirstImportFlag
)

// Space is a namespace, such as that of types, numbered by the language. Zero stands for all of them.
type Space uint8

// In returns the N of an expression that looks a name up in this namespace of a module.
func (s Space) In(module *code.Entity) int32 { return module.Index<<8 | int32(s) }

// Place returns the module and the namespace in which an OpGlobal or an OpModule looks.
func Place(file *code.File, expr code.Expr) (*code.Entity, Space) {
	return file.Entities[expr.N>>8], Space(expr.N)
}

// MaxAlternatives bounds how many possible values of one thing are followed.
const MaxAlternatives = 4

// Builder makes the expressions that a Resolver evaluates, and simplifies them as it goes.
type Builder struct{ *code.Builder }

// External returns a value whose type is none of the repository's.
func (b Builder) External() code.ExprID { return b.Expr(OpExternal, "", 0) }

// Wrap applies an operation to one operand. The result is unknown if the operand is.
func (b Builder) Wrap(op uint8, operand code.ExprID) code.ExprID {
	if b.File.Exprs[operand].Op == OpExternal && op != OpElement {
		return operand
	}
	return b.Derive(op, 0, operand)
}

// Index returns container[position], where a negative position is an unknown one.
func (b Builder) Index(container code.ExprID, position int32) code.ExprID {
	if expr := b.File.Exprs[container]; expr.Op == OpTuple && position >= 0 && int(position) < len(expr.Args) {
		return expr.Args[position]
	}
	return b.Derive(OpIndex, position, container)
}

// Member returns object.name. It is kept even for an unknown object, since the
// name alone may be enough to guess the definition.
func (b Builder) Member(object code.ExprID, name string) code.ExprID {
	if b.File.Exprs[object].Op == OpExternal {
		return 0
	}
	return b.Expr(OpMember, name, 0, object)
}

// Alternatives returns the first few distinct, known expressions.
func (b Builder) Alternatives(exprs []code.ExprID) []code.ExprID {
	distinct := make([]code.ExprID, 0, MaxAlternatives)
	for _, id := range exprs {
		parts := []code.ExprID{id}
		if expr := b.File.Exprs[id]; expr.Op == OpEither {
			parts = expr.Args
		}
		for _, part := range parts {
			if part != 0 && len(distinct) < MaxAlternatives && !slices.Contains(distinct, part) {
				distinct = append(distinct, part)
			}
		}
	}
	return distinct
}

// Either returns a value that may be any of the expressions.
func (b Builder) Either(exprs ...code.ExprID) code.ExprID {
	return b.Join(OpEither, b.Alternatives(exprs)...)
}
