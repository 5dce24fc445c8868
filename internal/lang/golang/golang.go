// Package golang reads and links Go source, with no toolchain at hand.
//
// Extraction reduces each body to expressions in which locals are replaced by
// their types or values. The linker works out the types of those expressions
// on demand, loading only the packages that they lead to.
package golang

import (
	"strings"

	"featlens/internal/lang"
	"featlens/internal/source"
)

// Language is Go.
var Language = &lang.Language{
	Reader: lang.Reader{Extract: extractFacts, Outline: readOutline, Calls: readCalls},
	Link:   link,
	Traits: lang.Traits{
		Name:          "go",
		Fence:         func(string) string { return "go" },
		Role:          role,
		IsTest:        isTest,
		MethodsApart:  true,
		TypesRequired: true,
		Embeds:        true,
		IsStructural:  isInterface,

		Dependencies: source.Dependencies{Mirrors: []string{"vendor/modules.txt"}},
		Tests:        lang.Tests{PackageSetUp: "TestMain", SuitePrefix: "var _ = "},
		Layout:       codeLayout,
		Imports:      importSyntax,
		Marks:        lang.SlashMarks(""),
	},
}

func role(base string) lang.Role {
	switch {
	case base == "go.mod" || base == "go.work":
		return lang.Project
	case strings.HasSuffix(base, ".go"):
		return lang.Source
	}
	return lang.Foreign
}

func isTest(path string) bool {
	return isTestFile(path) || strings.Contains("/"+path, "/testdata/")
}

func isTestFile(path string) bool { return strings.HasSuffix(path, "_test.go") }
