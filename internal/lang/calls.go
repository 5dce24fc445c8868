package lang

import "featlens/internal/code"

// Calls are a text's calls, and the headers that calls must fit. The facts keep too little of
// either. They are read only to tell whom a changed signature breaks, and never stored.
type Calls struct {
	Calls   []Call
	Headers []Header
	// IsLoose is set if a call with too few or too many arguments still runs, as in JavaScript.
	IsLoose bool
}

// Call is one call as it is written.
type Call struct {
	// Name is the last identifier of what is called.
	Name code.Span
	Arguments
	// Results counts the values that the call must give, where a language has several. Zero is for any number.
	Results int
}

// Arguments are what a call passes.
type Arguments struct {
	Positional int
	Keywords   []string
	// IsOpen is set if there may be more, as there are with a spread.
	IsOpen bool
}

// Header is what a function asks of its callers.
type Header struct {
	// List is where the parameters stand.
	List code.Span
	// Parameters include a receiver that the language spells as the first of them.
	Parameters []Parameter
	// Result spells what comes back or is thrown, and Results counts its values where a language has several.
	Result  string
	Results int
	// WrittenResult is for messages, where Result is in a form that only serves to compare.
	WrittenResult string
	IsAsync       bool
}

// Parameter is one of a header's. Its Type is spelled as written, and may be empty.
type Parameter struct {
	Name, Type string
	// ByPosition and ByName say how it can be passed.
	ByPosition, ByName bool
	IsOptional         bool
	// IsRest is set if it takes all further arguments that are passed so.
	IsRest bool
}

// HeaderOf returns the header of a callable in the same text, or nil.
func (c Calls) HeaderOf(e *code.Entity) (found *Header) {
	hasBody := e.Body != code.Span{}
	for i, header := range c.Headers {
		// A function in a decorator or in a default value ends before the callable's own list does.
		if e.Whole.Contains(header.List) && (!hasBody || header.List.End <= e.Body.Start) && (found == nil || header.List.End > found.List.End) {
			found = &c.Headers[i]
		}
	}
	return found
}
