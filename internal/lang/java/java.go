// Package java reads and links Java source.
//
// Extraction reduces each body to expressions in which locals are replaced by
// their types. The linker evaluates them much as a compiler attributes a tree,
// with a short outline of the JDK standing in for the class path.
package java

import (
	"slices"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// Language is Java.
var Language = &lang.Language{
	Reader: lang.Reader{Extract: extractFacts, Outline: readOutline, Calls: readCalls},
	Link:   link,
	Traits: lang.Traits{
		Name:   "java",
		Fence:  func(string) string { return "java" },
		Role:   role,
		IsTest: isTest,

		Interpreters:  map[string]string{"java": ".java", "jbang": ".java"},
		NeedsClass:    true,
		TypesRequired: true,
		Overloads:     true,
		Delegators:    []string{"super", "this"},
		Tests:         lang.Tests{IsSetUp: func(header string) bool { return strings.Contains(header, "@Before") }},
		Layout:        codeLayout,
		Imports:       importSyntax,
		Marks:         lang.SlashMarks(" {/*…*/}"),
	},
}

var parser = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

func role(base string) lang.Role {
	switch {
	case base == "pom.xml" || base == "build.gradle" || base == "build.gradle.kts" || base == "lombok.config":
		return lang.Project
	case isSource(base):
		return lang.Source
	}
	return lang.Foreign
}

func isSource(filePath string) bool { return strings.HasSuffix(filePath, ".java") }

// isTest lets the source set decide in the layout of Maven and Gradle,
// since a library may well have a package or a class named for tests.
func isTest(filePath string) bool {
	if set := sourceSet(filePath); set != "" {
		return isTestSet(set)
	}
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(filePath, suffix) }
	return lang.InFolder(filePath, "test", "tests", "javatests") ||
		slices.ContainsFunc([]string{"Test.java", "Tests.java", "TestCase.java"}, hasSuffix)
}

// sourceSet returns SET for a path below src/SET/java, and "" for any other.
func sourceSet(filePath string) string {
	for rest, found := "/"+filePath, true; found; {
		_, rest, found = strings.Cut(rest, "/src/")
		if set, below, _ := strings.Cut(rest, "/"); strings.HasPrefix(below, "java/") {
			return set
		}
		rest = "/" + rest
	}
	return ""
}

func isTestSet(set string) bool {
	return set == "it" || strings.HasPrefix(set, "test") || strings.Contains(set, "Test") || strings.Contains(set, "-test")
}
