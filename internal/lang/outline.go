package lang

import "featlens/internal/code"

// Outline is what an editor must know of a text beyond its facts. It is read only
// for a file that is being changed, and never stored.
type Outline struct {
	// Comments and Literals are in source order. A string that is a statement of
	// its own in Python counts as a comment.
	Comments, Literals []code.Span
	// Imports are the unconditional import statements outside all definitions.
	Imports []ImportStatement
	// TypeOnly are the imports that bind nothing when the program runs.
	TypeOnly []code.Import
	// Exports are the statements that export what is defined elsewhere in the file.
	Exports []code.Span
	// ExportObject is an object literal whose members are top-level definitions, as in
	// "module.exports = { … }". ExportStatement holds it, and replaces all other exports.
	ExportObject, ExportStatement code.Span
	// HasExports is set if any statement exports something.
	HasExports bool
	// Head is the end of what must stay above the imports, such as a shebang, a
	// package clause or "use strict".
	Head int
	// Tail is the start of what must stay below a new function, such as Python's
	// main guard, or zero.
	Tail int
	// Scripts are the only parts that hold code, in a file such as a Vue component that has others
	// too. New code goes in the first, and NewScript is an empty one for a file that has none.
	Scripts   []code.Span
	NewScript string
	// ScriptPath is the path under which such a file's code is parsed on its own.
	ScriptPath string
	// Faults are the errors that the language's parser here lets pass.
	Faults []Fault
	// Awaits are the lines that await in a function that isn't async.
	Awaits []int32
}

// ImportStatement is one statement, or in Go one line of a group.
type ImportStatement struct {
	code.Span
	// Binds is empty for a statement that can only be copied as it stands, such as
	// an import that is there for its effect.
	Binds []code.Import
	// LastName is the last item in the statement's list of names. Statements with
	// the same List, if it isn't empty, can be merged into one.
	LastName code.Span
	List     string
	// InGroup is set if the statement shares its keyword with others.
	InGroup bool
}

// Fault is something that makes a text invalid in its language.
type Fault struct {
	Line    int32
	Message string
}

// ReturnOutside is the fault that tells a bare body from whole definitions.
const ReturnOutside = "return stands outside a function"
