package lang

import "featlens/internal/code"

// Editor puts a function's code into a file.
type Editor interface {
	// Mask returns the text without the body and the documentation of target.
	Mask(text []byte, target *code.Entity) []byte
	// Body returns the lines of the callable's body as they stand in text,
	// without the signature, the documentation and any enclosing braces.
	Body(text []byte, callable *code.Entity) string
	// Splice returns the text with the draft in place. For a function that exists
	// only the body changes, and splicing its own Body back changes nothing.
	// Imports that stand in the draft outside the function join the file's. An
	// error says, in words fit for the draft's author, that the draft doesn't
	// parse or holds no usable function.
	Splice(Draft) ([]byte, error)
	// AddImports returns the text with the lines, which come from
	// Linker.Import or WellKnownImport, among the file's imports. Those that it
	// has already are skipped.
	AddImports(path string, text []byte, lines []string) []byte
	// WellKnownImport returns the line that binds an unbound name to the
	// language's standard library, or "" when there is no obvious one.
	WellKnownImport(name string) string
}

// ImportMover is a language in which a function can hold its own imports, as the
// generation benchmark needs.
type ImportMover interface {
	// MoveImports returns the text without the names in its unconditional imports,
	// every line keeping its number, and the body with imports for them.
	MoveImports(text []byte, names map[string]bool, body string) (rest []byte, importing string)
}

// Draft is code on its way into a file.
type Draft struct {
	// File holds the facts of Text, which is empty for a new file.
	File *code.File
	Text []byte
	// Siblings are the facts of the other files of this language in the folder,
	// from which a new file may learn its package.
	Siblings []*code.File
	// Target is the callable whose body is replaced. When it is nil, a function
	// is added at the end of Owner: a type, which may be declared in a sibling, or
	// File's module.
	Target, Owner *code.Entity
	// Name is the new function's name, or "" to take the one in Code.
	Name string
	// Code is a bare body, or the whole function, at any indentation. The
	// function may come with imports, inside an echo of its class, or among other
	// definitions: those that the file has already are dropped, and new helpers
	// are added beside the target.
	Code string
}
