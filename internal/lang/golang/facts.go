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
