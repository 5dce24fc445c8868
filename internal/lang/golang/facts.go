package golang

import "featlens/internal/code"

// The operations of an expression. A pointer is recorded as what it points to,
// since both have the same members.
//
// A callable's Type is its result or a tuple, and a named type's is the type
// that defines it. The Extra of either is a tuple of its type parameters'
// constraints. A module's Extra is its build constraint.
const (
	opName       uint8 = iota + 1 // Name, which no local binds
	opSelect                      // Args[0].Name
	opKey                         // Name as a key in a literal of type Args[0]; N is 1 if a local has that name
	opValue                       // a value of type Args[0]
	opCall                        // Args[0](Args[1:]...), or a conversion; N is 1 if the last is spread
	opIndex                       // Args[0][Args[1:]...], or an instantiation
	opResult                      // the Nth value of Args[0]
	opRange                       // the Nth variable of a range over Args[0]
	opElement                     // an element of the container Args[0]
	opEither                      // the first of Args whose type is known
	opConstraint                  // Name is a //go:build expression

	// The operations from here on denote types.
	opBasic     // a predeclared type that has no methods
	opList      // a slice or an array of Args[0]; N is 1 for a variadic parameter
	opMap       // from Args[0] to Args[1]
	opChan      // of Args[0]
	opFunc      // the parameters, and last the result
	opTuple     // Args
	opMembers   // a struct or an interface whose members are the children of entity N
	opRecord    // one declared in a function, whose members are Args
	opField     // a record's member Name, of type Args[0]; N is 1 if it is embedded
	opTypeParam // the Nth of the entity that Args[0] holds, or else of the receiver type Name
)

const (
	flagAlias code.Flags = code.FirstLanguageFlag << iota
	flagGeneric
)

// importNamed marks an import that spells out its name. The Local of any other
// is a guess from its path.
const importNamed uint8 = 1

// dropUnreachable removes the expressions that no entity leads to. Most
// operands are summarised in case a member is selected from them, and none is.
func dropUnreachable(file *code.File) {
	kept := make([]code.Expr, 1, len(file.Exprs))
	moved := make([]code.ExprID, len(file.Exprs))
	var keep func(id *code.ExprID)
	keep = func(id *code.ExprID) {
		if *id != 0 && moved[*id] == 0 {
			expr := file.Exprs[*id]
			for i := range expr.Args {
				keep(&expr.Args[i])
			}
			moved[*id] = code.ExprID(len(kept))
			kept = append(kept, expr)
		}
		*id = moved[*id]
	}
	for _, e := range file.Entities {
		keep(&e.Type)
		keep(&e.Extra)
		for i := range e.Params {
			keep(&e.Params[i].Type)
		}
		for i := range e.Bases {
			keep(&e.Bases[i])
		}
		for i := range e.Refs {
			keep(&e.Refs[i].Expr)
		}
	}
	file.Exprs = kept
}
