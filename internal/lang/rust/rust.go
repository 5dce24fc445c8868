// Package rust reads and links Rust source, with no toolchain at hand.
//
// No macro is expanded. A macro's arguments are read for the names in them, and for whole items where they hold some.
package rust

import (
	"path"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/source"
)

// Language is Rust.
var Language = &lang.Language{
	Reader: lang.Reader{Extract: extractFacts, Outline: readOutline, Calls: readCalls},
	Link:   func(workspace *lang.Workspace) lang.Linker { return newLinker(workspace) },
	Traits: lang.Traits{
		Name:               "rust",
		Fence:              func(string) string { return "rust" },
		Role:               role,
		IsTest:             isTest,
		TypesRequired:      true,
		FieldsApart:        true,
		PrivateIsInherited: true,
		NewFileNeeds:       missingDeclaration,

		// "cargo vendor" leaves this file in each crate. The target folder has a CACHEDIR.TAG.
		Dependencies: source.Dependencies{Markers: []string{".cargo-checksum.json"}},
		Tests:        lang.Tests{Module: "tests"},
		Layout:       codeLayout,
		Imports:      importSyntax,
		Marks:        lang.Marks{Comment: "//", Open: "/*", Close: "*/", Elided: " { /* … */ }", Lifetimes: true, Bars: true},
	},
}

// Rust's namespaces. Fields have none in the language, but a field and a method may share a name.
const (
	types resolve.Space = iota + 1
	values
	macros
	fields
)

const (
	flagCrate       = code.FirstLanguageFlag << iota // pub(crate), or pub(in path)
	flagSuper                                        // pub(super)
	flagTrait                                        // a trait, where other entities of kind Type are aliases
	flagMacro                                        // a macro_rules! macro
	flagExported                                     // #[macro_export]
	flagMacroUse                                     // an inline module with #[macro_use]
	flagOpen                                         // a macro may give the module or the type more than is written
	flagNoStd                                        // the root of a crate that does without std, at least in some configuration
	flagConditional                                  // has a #[cfg]
)

const (
	importInCrate     = resolve.FirstImportFlag << iota // visible in part or all of its crate, and not beyond
	importModule                                        // "mod name;", whose specifier is "./name" or "./" and its #[path]
	importForTests                                      // #[cfg(test)]
	importMacros                                        // #[macro_use]
	importConditional                                   // #[cfg], of any other kind
)

// Rust's own operations.
const (
	opType     = resolve.FirstLanguageOp + iota // a value of the type Name, whose path is Args[0], with the other Args as its arguments
	opFunction                                  // a function that returns Args[0] and takes the other Args
	opField                                     // the field Name, or else N, of the struct or variant Args[0] within the value Args[1]
	opArgument                                  // parameter N%mostParameters of the closure that is argument N/mostParameters of a call of Args[0]
	opFirst                                     // the first of Args that leads into the repository, or else the last
)

// mostParameters is how many of a closure's are told apart.
const mostParameters = 16

const manifestName = "Cargo.toml"

func role(base string) lang.Role {
	switch {
	case base == manifestName:
		return lang.Project
	case strings.HasSuffix(base, ".rs"):
		return lang.Source
	}
	return lang.Foreign
}

func isTest(filePath string) bool {
	base := path.Base(filePath)
	return lang.InFolder(filePath, "tests", "benches") || base == "tests.rs" || strings.HasSuffix(base, "_tests.rs") || strings.HasSuffix(base, "_test.rs")
}
