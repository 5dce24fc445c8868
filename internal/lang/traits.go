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
	// Interpreters maps the commands that a shebang line may name to the extension of the files that they run.
	Interpreters map[string]string
	// IsTest reports whether a file is test code, by its path.
	IsTest func(path string) bool
	// NewFileNeeds returns a sentence on what another file must say before a new one is part of the program, or "". It may be nil.
	NewFileNeeds func(workspace *Workspace, path string) string
	// DeclaredEncoding returns the encoding that a file's bytes declare, or "". It
	// is nil for a language whose files can't declare one.
	DeclaredEncoding func(raw []byte) string
	// Dependencies says where the language's tools put other people's code.
	Dependencies source.Dependencies

	// MethodsApart is set if methods stand outside their type, with a Receiver.
	MethodsApart bool
	// NeedsClass is set if no function can stand outside a class.
	NeedsClass bool
	// Overloads is set if callables may share a name, given other parameter types.
	Overloads bool
	// TypesRequired is set if every signature must name its types, so that naming one says little of the body.
	TypesRequired bool
	// Embeds is set if a type gains the members of its bases without becoming their subtype.
	Embeds bool
	// FieldsApart is set if a field and a method may share a name.
	FieldsApart bool
	// PrivateIsInherited is set if the modules below one can import what is private to it.
	PrivateIsInherited bool
	// ObjectLiterals is set if a variable can hold functions as its members, under keys that may be any text.
	ObjectLiterals bool
	// ExportPrefixes stand before the name of a top-level function in the code that exports it.
	ExportPrefixes []string
	// StandInNames are those that the reader gives to a definition that has none, such as a default export.
	StandInNames []string
	// OverridesTakeFewer is set if a method may leave out the last parameters of the one that it overrides.
	OverridesTakeFewer bool
	// Delegators are the keywords by which one constructor calls another.
	Delegators []string
	// IsStructural reports whether a type is implemented by whatever has its methods. It may be nil.
	IsStructural func(t *code.Entity) bool

	Tests   Tests
	Marks   Marks
	Layout  Layout
	Imports ImportSyntax
}

// Tests are the conventions that only this language's test frameworks have. Any may be left out.
type Tests struct {
	// PackageSetUp names a function that runs before all the tests of its folder.
	PackageSetUp string
	// FolderSetUp names a file whose set-up serves the tests in its folder and below. A function
	// in it with FixtureMark in its header reaches them as a parameter, and needs no import.
	FolderSetUp, FixtureMark string
	// Module is the usual name of the inline module that holds a file's own tests.
	Module string
	// SuitePrefix stands before a suite's call, where a call can't be a top-level statement.
	SuitePrefix string
	// IsSetUp reports whether a function runs before tests without being called. The header is its
	// name and then, on further lines, what stands before its body.
	IsSetUp func(header string) bool
	// ModuleMocks returns the statements that replace a module for a whole file, and define nothing.
	ModuleMocks func(text string) []string
}

// Marks are what it takes to abridge code and keep it valid.
type Marks struct {
	// Comment starts a comment that ends with its line. Open and Close surround one that needn't.
	Comment, Open, Close string
	// Elided follows a callable's header in place of its body.
	Elided string
	// Lifetimes is set if an apostrophe may start a name, as in &'a str, and Bars if a closure's parameters stand between two.
	Lifetimes, Bars bool
}

// SlashMarks returns the marks of a language whose comments are C's.
func SlashMarks(elided string) Marks {
	return Marks{Comment: "//", Open: "/*", Close: "*/", Elided: elided}
}

// Layout says how code is laid out, and what it takes to place it. A language
// leaves out the functions that it doesn't need.
type Layout struct {
	// Placeholder is the statement that fills an empty block. It is set only for a
	// language whose blocks are made by indentation; all others have braces.
	Placeholder string
	// Raise is a statement that compiles as any function's body, and fails when it is run.
	Raise string
	// Indent is the usual step of indentation, and Gap parts top-level definitions.
	Indent, Gap string
	// OrderFree is set if top-level code may use what is defined below it.
	OrderFree bool
	// MovableLiterals is set if a string keeps its value when all its lines are
	// indented alike, as a Java text block does.
	MovableLiterals bool
	// ExportKeywords stand before a definition, in this order, to offer it to other files.
	ExportKeywords []string

	// Definitions are the frames in which a function can be parsed out of its file,
	// and Statements is the one in which a body can, given its braces.
	Definitions []Frame
	Statements  Frame

	// Format returns a whole file in the language's standard form.
	Format func(text string) string
	// IsMethod reports whether a function that stands outside any class is written
	// as a method.
	IsMethod func(function *code.Entity, text string) bool
	// IsAccessor reports whether a header is that of a getter, a setter or the like, which
	// shares its name with the others.
	IsAccessor func(header string) bool
	// ChangesContract reports whether a body that was written for another signature is
	// sure to be wrong under the target's, though their parameters agree.
	ChangesContract func(target, other string) bool
	// ReceiverName returns the variable that holds a method's receiver.
	ReceiverName func(method *code.Entity) string
	// Adapt rewrites a definition's keywords for its new place, in a class or not.
	Adapt func(definition string, inClass bool) string
	// Extension returns the header of a block that gives new methods to a type, or to the type that another such
	// block extends. It is set only for a language whose methods stand in such blocks.
	Extension func(e *code.Entity) string
	// MakeRoom returns the text changed so that a callable can take a body, a type
	// a method, or a module an import.
	MakeRoom func(text string, e *code.Entity) string
	// Opening returns what a new file starts with. Relatives are the other files of its
	// folder, or else one from the nearest, and written is the code that is about to go into it.
	Opening func(path string, relatives []*code.File, written *code.File) string
}

// Frame is the text around a fragment that makes a file of it. Whatever it defines
// is called FrameName.
type Frame struct{ Before, After string }

// FrameName is a name that no real code has.
const FrameName = "Frame_0_"

// ImportSyntax says how imports are written and ordered.
type ImportSyntax struct {
	// Line returns the statement for an import, in the style of the file.
	Line func(file *code.File, text string, imported code.Import) string
	// Join returns the change that adds an import to a statement of the text, where statements are trees
	// of paths and not plain lists. It may be nil.
	Join func(text string, imported code.Import) (span code.Span, replacement string, found bool)
	// MayActUnnamed reports whether an import can be needed by code that never names it, as a trait's is. It may be nil.
	MayActUnnamed func(code.Import) bool
	// Implied returns the imports of that kind which new code lacks. It may be nil.
	Implied func(workspace *Workspace, written []*code.Entity) []code.Import
	// Group orders the runs of imports that blank lines set apart.
	Group func(code.Import) int
	// Library returns the part of a specifier that names its library, and
	// IsStandard reports whether that comes with the language.
	Library    func(module string) string
	IsStandard func(module string) bool
	// WellKnown returns the lines that bind a name to the standard library, as the
	// code uses it, or "" where there is no obvious import.
	WellKnown func(name, code string) string
	// TypeOnly is the flag of an import that binds no value.
	TypeOnly uint8
	// Conditional is the flag of an import that only some configurations have, so that it is no example to follow.
	Conditional uint8
	// PassedOn is the flag of an import that only exports a name, and binds none.
	PassedOn uint8
	// Lists is set if "a, b" can stand in place of the one name in a line that takes it from a module.
	Lists bool
	// UnusedFail is set if an import that nothing uses is an error.
	UnusedFail bool
	// InFunctions is set if a function can import for itself, which breaks a cycle.
	InFunctions bool
}

// ActsUnnamed is MayActUnnamed, or false for a language that leaves that out.
func (s ImportSyntax) ActsUnnamed(imported code.Import) bool {
	return s.MayActUnnamed != nil && s.MayActUnnamed(imported)
}

// Encoding returns the encoding that a file's bytes declare, or "".
func (t *Traits) Encoding(raw []byte) string {
	if t.DeclaredEncoding == nil {
		return ""
	}
	return t.DeclaredEncoding(raw)
}

// InTests reports whether an entity is test code, by its file or by its own marks.
func (t *Traits) InTests(e *code.Entity) bool { return e.Is(code.Test) || t.IsTest(e.File.Path) }

// HasExtensions reports whether methods stand in blocks apart from their type.
func (t *Traits) HasExtensions() bool { return t.Layout.Extension != nil }

// NeedsExtension reports whether a new method of the owner needs a new block to stand in.
func (t *Traits) NeedsExtension(owner *code.Entity) bool {
	return t.HasExtensions() && owner.Kind == code.Class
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
