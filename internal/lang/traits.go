package lang

import (
	"featlens/internal/code"
	"featlens/internal/source"
)

// Traits are the plain facts of a language that the shared code needs.
type Traits struct {
	// Name is the language's name in lower case.
	Name string
	// Fence returns the word that marks a file's code in Markdown.
	Fence func(path string) string
	// Role judges a file by its base name.
	Role func(base string) Role
	// IsTest reports whether a file is test code, by its path.
	IsTest func(path string) bool
	// DeclaredEncoding returns the encoding that a file's bytes declare, or "". It
	// is nil for a language whose files can't declare one.
	DeclaredEncoding func(raw []byte) string
	// Dependencies says where the language's tools put other people's code.
	Dependencies source.Dependencies

	// MethodsApart is set if methods stand outside their type, with a Receiver.
	MethodsApart bool
	// NeedsClass is set if no function can stand outside a class.
	NeedsClass bool
}

// Encoding returns the encoding that a file's bytes declare, or "".
func (t *Traits) Encoding(raw []byte) string {
	if t.DeclaredEncoding == nil {
		return ""
	}
	return t.DeclaredEncoding(raw)
}

// MainClass returns the class that takes a new function of the file, which is
// the one that the file is named after or else its first. It is nil unless the
// language NeedsClass.
func (t *Traits) MainClass(file *code.File) (main *code.Entity) {
	for _, e := range file.Module().Children() {
		if t.NeedsClass && e.Kind.IsType() && (main == nil || e.Name == file.Module().Name) {
			main = e
		}
	}
	return main
}
