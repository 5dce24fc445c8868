// Package golang reads, links and edits Go source, with no toolchain at hand.
//
// Extraction reduces each body to expressions in which locals are replaced by
// their types or values. The linker works out the types of those expressions
// on demand, loading only the packages that they lead to.
package golang

import (
	"strings"

	"featlens/internal/lang"
)

// Language is Go.
type Language struct{}

var (
	_ lang.Language = Language{}
	_ lang.Editor   = Language{}
)

// Name implements lang.Language.
func (Language) Name() string { return "go" }

// Fence implements lang.Language.
func (Language) Fence(string) string { return "go" }

// Encoding implements lang.Language. Go source is always UTF-8.
func (Language) Encoding([]byte) string { return "" }

// MethodsApart marks Go for lang.DeclaresMethodsApart.
func (Language) MethodsApart() {}

// Role implements lang.Language.
func (Language) Role(base string) lang.Role {
	switch {
	case base == "go.mod" || base == "go.work":
		return lang.Project
	case strings.HasSuffix(base, ".go"):
		return lang.Source
	}
	return lang.Foreign
}

// IsTest implements lang.Language.
func (Language) IsTest(path string) bool {
	return isTestFile(path) || strings.Contains("/"+path, "/testdata/")
}

func isTestFile(path string) bool { return strings.HasSuffix(path, "_test.go") }
