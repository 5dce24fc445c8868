package code

// Span is the bytes of a file's text from Start up to End.
type Span struct{ Start, End int }

// Contains reports whether the other span lies within this one.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Parts says where an entity's parts stand in its file's text.
type Parts struct {
	// Whole is the statement that declares the entity, with its decorators and its
	// documentation. Entities that one statement declares may share it.
	Whole Span
	// Body is what follows the header of a callable or of a type that can hold
	// methods: a block with its braces, an arrow function's expression, or all that
	// follows a Python colon. A callable that could have a body and has none gets the
	// place for one, which is empty or a semicolon. Otherwise it is the zero Span.
	Body Span
	// Docs are the comments, or the docstring, that describe a callable.
	Docs []Span
	// Scope is the block in which code can name a Local entity, or the zero Span.
	Scope Span
}
