package answer

import "featlens/internal/code"

// Mode is the kind of work that a request asks for.
type Mode string

// The modes.
const (
	// New is a function that doesn't exist or is only a stub, or a request with no place.
	New Mode = "new"
	// Test is New in test code.
	Test Mode = "test"
	// Edit changes a real body as the requirement says. The body is read, and nothing is masked.
	Edit Mode = "edit"
	// Rewrite is blind: it reads neither the target's body nor the history, which holds that body.
	Rewrite Mode = "rewrite"
)

// chooseMode must run before a doc comment stands in for a missing requirement.
func (q *Question) chooseMode() Mode {
	hasBody := q.Place != nil && q.Place.Function != nil && !q.Place.Function.Is(code.Stub)
	switch {
	case q.Request.Rewrite, hasBody && q.Request.Requirement == "":
		return Rewrite
	case hasBody:
		return Edit
	case q.IsInTests():
		return Test
	}
	return New
}

// IsInTests reports whether the target is in test code, whatever the mode.
func (q *Question) IsInTests() bool {
	return q.Place != nil && q.Place.IsInTests()
}
