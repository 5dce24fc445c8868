package typescript

import "featlens/internal/code"

// The operations of code.Expr. Values and types share them, since all that
// matters about a value is its type. Locals never appear: each is replaced by
// the expression of its type or its value.
const (
	opName       uint8 = iota + 1 // the value Name, seen from the namespace entity N
	opTypeName                    // the type Name, seen from the namespace entity N
	opQualifier                   // the namespace or module Name, seen from the namespace entity N
	opMember                      // Args[0].Name
	opTypeMember                  // the type Name in the namespace or module Args[0]
	opModule                      // the module with the specifier Name; N is 1 for what require returns
	opEntity                      // the value of entity N
	opInstance                    // an instance of the class Args[0]
	opThis                        // an instance of the class or interface entity N
	opThisType                    // the receiver's type, which is at least entity N
	opBuiltin                     // the standard type Name with the type arguments Args
	opPrimitive                   // the type Name, such as string
	opLiteral                     // the literal type whose text is Name
	opApply                       // Args[0] with the type arguments Args[1:]
	opTypeParam                   // the type parameter Name: Args are its constraint and its default
	opGeneric                     // the type Args[1] with the type parameters in the list Args[0]
	opList                        // a tuple, or a list within another operation
	opUnion                       // any of Args
	opBoth                        // the intersection of Args
	opFirst                       // the first of Args that is known
	opObject                      // Args are opField, opEntity and opSpread
	opField                       // the member Name of type Args[0]; N is 1 if it is optional
	opSpread                      // the members of Args[0]
	opFunction                    // see functionArgs; N is the count of required parameters
	opRest                        // a rest parameter of type Args[0]
	opPredicate                   // the result "parameter N is Args[0]"; Name is "asserts" for an assertion
	opCall                        // Args[0] called with Args[1:]
	opNew                         // like opCall
	opIndex                       // Args[0][Args[1]]
	opElement                     // what iterating over Args[0] yields
	opAwait                       // what awaiting Args[0] gives
	opDelegate                    // what yield* Args[0] gives
	opKeys                        // keyof Args[0]
	opMapped                      // {[Name in Args[0] as Args[2]]: Args[1]}
	opCondition                   // Args[0] extends Args[1] ? Args[2] : Args[3], inferring the list Args[4]
	opArgument                    // what Args[0] expects after the arguments Args[2:], of N in all, if its result is to be Args[1]
	opParameter                   // the type of parameter N, or of `this` for -1, in the function type Args[0]
	opResult                      // the result of the function type Args[0]
	opIfTag                       // Args[0] where its member Name is one of Args[1:]; N is 0 for the opposite
	opIfHas                       // Args[0] where it has the member Name; N as above
	opIfType                      // Args[0] where it is of the type Args[1]; N as above
	opIfGuard                     // Args[0] where the function Args[1] holds for it; N as above, or 2 after an assertion
)

// The Args of an opFunction, which end with the types of its parameters.
const (
	functionTypeParams = iota
	functionResult
	functionThis
	functionArgs
)

// The names of the members that have none in the source.
const (
	callMember      = "()"
	constructMember = "new()"
	indexMember     = "[]"
)

// The flags of an entity. The Extra of a callable is its type as a value, and
// that of a class, interface or alias is the list of its type parameters.
const (
	flagExported  = code.FirstLanguageFlag << iota
	flagUnscoped  // defined by an export, so its own file can't name it
	flagInline    // a member of an object literal or a type literal
	flagNamespace // has members and is neither a value nor a type
	flagEnum
	flagAlias  // another name for its Type
	flagUnused // an alias that nothing in the file names
	flagOptional
	flagProtected
	flagSecret      // private to its class by the language's rules
	flagGlobal      // visible everywhere with no import
	flagAssigned    // an attribute made by `this.x =`, which yields to a base's of that name
	flagExtends     // a class whose first base is its superclass
	flagOpenExports // a CommonJS module that may add exports which no declaration shows
	flagOpenClasses // a module that may do the same to the members of its classes
	flagReturned    // a unit that the function around it hands out as a member of its result
	flagComponent   // the default export of a Vue or Svelte file
	flagUntyped     // a module in JavaScript
)

// The flags of an import.
const (
	importExport   uint8 = 1 << iota // Local is a name that the file exports; an empty Module is the file itself
	importRequire                    // CommonJS
	importTypeOnly                   // binds no value
	importSingle                     // the specifier is in single quotes
	importBare                       // the statement has no semicolon
	importComment                    // stands in a JSDoc comment
)

// wholeExport is the export that `module.exports =` and `export =` define.
const wholeExport = "export="
