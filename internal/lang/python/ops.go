package python

// The operations of a code.Expr. Locals never appear: the extractor puts the
// expression that a local holds in its place.
const (
	opGlobal   = iota + 1 // Name, looked up in the module
	opModule              // the module that Name specifies
	opMember              // Args[0].Name; N is 1 in an import statement
	opCall                // the result of calling Args[0]
	opSelf                // an instance of the class at index N, or of a subclass
	opClass               // the class at index N, or a subclass
	opSuper               // super() in the class at index N
	opInstance            // an instance of the class Args[0]
	opList                // a container whose elements are any of Args
	opDict                // a mapping whose values are any of Args
	opTuple               // exactly Args
	opElement             // what iterating over Args[0] gives
	opIndex               // Args[0][N], where N is negative if it isn't known
	opEither              // any of Args
	opEntered             // what "with Args[0]" binds
	opDocType             // an instance of the class that a docstring calls Name
	opUntyped             // a parameter or local called Name, of unknown type
	opBuiltin             // a value whose type is none of the repository's
)

// The flags of a code.Import.
const (
	// importDotted marks "import a.b", which loads a.b but binds only a.
	importDotted = 1 << iota
)
