package java

import "featlens/internal/code"

// The operators of a code.Expr. A type also stands for any value of that type.
// A scope is an opThis or an opLocalClass.
const (
	opPrimitive  uint8 = iota + 1 // Name, which may also be void or null
	opBuiltin                     // Name of a class in java.lang
	opTypeName                    // Name; Args: scope
	opTypeMember                  // Name; Args: a type or a package
	opGeneric                     // Args: class, type arguments
	opArray                       // Args: element type
	opVariable                    // a type variable: Name; N: its declarer, or 0 for a local one; Args: bounds
	opList                        // Args: the type variables in Entity.Extra, or an intersection's parts
	opThis                        // N: the class
	opLocalClass                  // N: a serial number; Args: outer scope, supertypes
	opSuper                       // Args: scope
	opName                        // a field or a type: Name; Args: scope
	opQualifier                   // an opName before a dot, where it may also be a package
	opCaptured                    // a local, unless an inherited field hides it: Name; Args: scope, its own scope, its type
	opSelect                      // Name; Args: a value, a type or a package
	opCase                        // a switch label: Name; Args: selector, scope
	opCall                        // Name; N: count of type arguments; Args: scope, type arguments, arguments
	opInvoke                      // an opCall with a receiver in place of the scope
	opNew                         // Args: type, arguments
	opElement                     // Args: an array or an Iterable
	opComponent                   // N: position; Args: a record
	opArithmetic                  // Args: two operands
	opEither                      // Args: two branches
	opLambda                      // N: arity, or anyArity; Args: result
	opMethodRef                   // Name; N: 1 if the receiver is written as a type; Args: receiver, the functional interface
	opExpected                    // what a call wants at argument N; Args: the call, what its own context wants
	opInContext                   // a call, with what is left open inferred from its context; Args: the call, what that wants
	opInput                       // parameter N of a lambda; Args: the functional interface
	opOutput                      // the result of a lambda; Args: the functional interface
)

// anyArity is the arity of a method reference, or of a method with varargs.
const anyArity = -1

// Java's own flags. An entity with none of the first three is package-private.
const (
	flagPublic = code.FirstLanguageFlag << iota
	flagProtected
	flagPrivate
	flagAbstract
	flagFinal
	flagVarargs
	flagEnum
	flagRecord
	flagComponent // a record's field, which is also its accessor
	flagAnnotation
	flagAnnotated // a class that an annotation processor may give more members
	flagChains    // a generated method that returns its receiver, if anything
)

// The flags of a code.Import.
const (
	importStatic = 1 << iota
	importModule // all the packages of the module that Module names
)
