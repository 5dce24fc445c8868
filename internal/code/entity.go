// Package code is the vocabulary that every other package shares: entities,
// the relations among them, and the facts of one file.
package code

// Kind says what sort of thing an entity is.
type Kind uint8

// The kinds of entity.
const (
	Module    Kind = iota // a file
	Class                 // also a struct, record or enum
	Type                  // an interface, an alias or another named type
	Function              // a callable that belongs to no class
	Method                // also a constructor
	Property              // a method that is read like an attribute
	Variable              // a module's variable or constant
	Attribute             // a class's or an instance's field, or an enum's member
)

func (k Kind) String() string {
	return [...]string{"module", "class", "type", "function", "method", "property", "variable", "attribute"}[k]
}

// Callable reports whether entities of this kind have a body that runs.
func (k Kind) Callable() bool { return k == Function || k == Method || k == Property }

// IsType reports whether entities of this kind can have members and bases.
func (k Kind) IsType() bool { return k == Class || k == Type }

// IsValue reports whether entities of this kind hold data.
func (k Kind) IsValue() bool { return k == Variable || k == Attribute }

// Flags are the properties of an entity that matter in every language.
type Flags uint64

// The flags of an entity.
const (
	Private     Flags = 1 << iota // not meant for use outside its class, file or package
	Static                        // a member that needs no instance
	Constructor                   // runs when its class is instantiated
	Constant                      // a value that is not meant to change
	Stub                          // a callable with no real body: abstract, empty, or only "not implemented"
	Implicit                      // called by the language and seldom by name, such as __eq__
	Hidden                        // takes part in resolution, but is never offered as a dependency
	Local                         // a function that stands in another's body or in an expression; see units.go
	Anonymous                     // code has no name for it, so its Name is a Label
	Markup                        // its text is a component's markup and not code, which only its Signature is
	// Generated marks a member that a compiler's plug-in adds, such as Lombok's getters. It has a
	// Signature and the lines of what it is made from, but no Parts, and follows all written entities.
	Generated
	// Inline marks a module that is written within a file. It is a hidden Type, whose children are top-level definitions.
	Inline
	// Extension marks a block that gives members to a type which is declared elsewhere, as Rust's impl does.
	// It is a hidden Type with that type's name, and its Bases are what it implements.
	Extension
	// Test marks test code in a file that isn't all tests.
	Test
	// Unusual marks what is compiled only in a less common configuration, so that a twin stands for it.
	Unusual

	// FirstLanguageFlag and the bits above it mean what a language wants.
	FirstLanguageFlag
)

// Entity is one definition. Local variables and types are not entities. A nested
// function may be one, and what it refers to counts for the function around it too.
type Entity struct {
	File  *File
	Index int32 // the position in File.Entities
	// Parent is the index of the enclosing entity. A module is its own parent.
	Parent int32
	Name   string
	// Receiver names the type of a method that is declared outside of it.
	Receiver string
	Flags    Flags
	Kind     Kind

	// Lines count from 1. Start includes decorators and a leading doc comment,
	// Line holds the name, and End is inclusive.
	Start, Line, End int32
	Parts

	// Signature is the declaration on one line, without body or comments. For a
	// value it includes the initialiser.
	Signature string
	// Doc is the documentation without its markers. The index keeps all of a
	// callable's, which may be a requirement, and the first sentence of any other.
	Doc string

	// Params leaves out the receiver.
	Params []Param
	// Type is a value's type or a callable's result.
	Type  ExprID
	Bases []ExprID
	// Extra is a language's own, for such things as type parameters.
	Extra ExprID
	// Refs are the distinct references in a callable's body or a value's
	// initialiser, in order of appearance. For a class or a module they are those
	// of the statements that belong to no other entity. Those in a signature,
	// a decorator or an annotation, which masking leaves, have the relation Declares.
	Refs []Ref

	Terms Terms
	// Digest is a hash of a callable's text.
	Digest uint64
}

// Param is one parameter of a callable.
type Param struct {
	Name string
	Type ExprID
}

// Is reports whether the entity has any of the flags.
func (e *Entity) Is(flags Flags) bool { return e.Flags&flags != 0 }

// IsPlanned reports whether e stands for a definition that is yet to be written.
func (e *Entity) IsPlanned() bool {
	return e.Index != 0 && e.Is(Stub) && e.Signature == "" && e.Whole == Span{} && e.Type == 0
}

// BodyRefs counts the references that are not in the signature.
func (e *Entity) BodyRefs() (count int) {
	for _, ref := range e.Refs {
		if ref.Relation != Declares {
			count++
		}
	}
	return count
}

// Enclosing returns the entity in whose text this one stands, or nil for a module.
func (e *Entity) Enclosing() *Entity {
	if e.Index == 0 {
		return nil
	}
	return e.File.Entities[e.Parent]
}

// Module returns the innermost module that e is or stands in: an inline one, or else its file's.
func (e *Entity) Module() *Entity {
	for !e.IsModule() {
		e = e.Enclosing()
	}
	return e
}

// IsModule reports whether e stands for a file or an inline module.
func (e *Entity) IsModule() bool { return e.Index == 0 || e.Is(Inline) }

// Outermost returns the top-level definition around e, which may be e.
func (e *Entity) Outermost() *Entity {
	for e.Parent != 0 {
		e = e.Enclosing()
	}
	return e
}

// LocalName returns the dotted name within the file, such as Class.method.
// It is empty for a module.
func (e *Entity) LocalName() string {
	switch {
	case e.Index == 0:
		return ""
	case e.Receiver != "":
		return e.Receiver + "." + e.Name
	case e.Parent == 0:
		return e.Name
	}
	return e.Enclosing().LocalName() + "." + e.Name
}

// Term is the hash of a word's stem, or of a whole identifier.
type Term uint32

// Terms are the distinct words of an entity, in order of appearance. Each is
// in the first list that it could be in.
type Terms struct {
	Name      []Term
	Signature []Term
	Doc       []Term
	Body      []Term
}
