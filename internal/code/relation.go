package code

// Relation says how one entity depends on another.
type Relation uint8

// The kinds of relation.
const (
	Uses     Relation = iota
	Calls             // also instantiates
	Defines           // assigns to an attribute or a variable
	Declares          // names in its signature, as a type, a default, a decorator or an annotation
	Contains
	Imports
	Inherits
)

func (r Relation) String() string {
	return [...]string{"uses", "calls", "defines", "declares", "contains", "imports", "inherits"}[r]
}

// Ref is a reference that is not resolved yet. Its expression's Name is the
// identifier as written, which lets the index find users without resolving.
type Ref struct {
	Expr ExprID
	// Line is where the entity first makes the reference. It is for showing to a
	// reader: a ranking must not depend on it.
	Line     int32
	Relation Relation
}

// Link is a resolved reference.
type Link struct {
	To       *Entity
	Relation Relation
}
