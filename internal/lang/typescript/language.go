// Package typescript reads TypeScript and JavaScript, which are one language
// here because their files call each other.
//
// Extraction reduces each file to entities and to the expressions of ops.go.
// The linker is a small, lazy type checker over those expressions: it works out
// just enough of a type to tell which definition a member's name means.
package typescript

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/source"
)

// Language is TypeScript and JavaScript.
var Language = &lang.Language{
	Reader: lang.Reader{Extract: extractFacts, Outline: readOutline, Calls: readCalls},
	Link:   link,
	Traits: lang.Traits{
		Name:   "typescript",
		Fence:  fence,
		Role:   role,
		IsTest: isTest,

		Interpreters:       interpreters,
		OverridesTakeFewer: true,
		Delegators:         []string{"super"},
		ObjectLiterals:     true,
		ExportPrefixes:     []string{"module.exports.", "exports."},
		StandInNames:       []string{"default", "exports"},

		Dependencies: source.Dependencies{
			Folders:  []string{"node_modules"},
			Vendored: []string{"*/.bower.json"},
			Mirrors:  []string{"vendor/composer/installed.json"},
		},
		Tests: lang.Tests{
			IsSetUp:     func(header string) bool { return mockCallback().MatchString(header) },
			ModuleMocks: func(text string) []string { return moduleMock().FindAllString(text, -1) },
		},
		Layout:  codeLayout,
		Imports: importSyntax,
		Marks:   lang.SlashMarks(" {/*…*/}"),
	},
}

// extensions are in the order in which the compiler tries them.
var extensions = []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".d.mts", ".mjs", ".cts", ".d.cts", ".cjs"}

var interpreters = map[string]string{
	"node": ".js", "nodejs": ".js", "zx": ".js", "deno": ".ts", "bun": ".ts", "tsx": ".ts", "ts-node": ".ts", "ts-node-script": ".ts",
}

func fence(filePath string) string {
	switch extension := path.Ext(filePath); {
	case extension == ".tsx" || extension == ".jsx":
		return extension[1:]
	case isJavaScript(filePath):
		return "javascript"
	}
	return "typescript"
}

func role(base string) lang.Role {
	switch extension := path.Ext(base); {
	case slices.Contains(extensions, extension) || isComponent(base):
		return lang.Source
	case extension != ".json":
		return lang.Foreign
	case base == "package.json", strings.Contains(base, "tsconfig"), strings.Contains(base, "jsconfig"):
		return lang.Project
	}
	return lang.Foreign
}

func isTest(filePath string) bool {
	return lang.InFolder(filePath, "test", "tests", "__tests__", "__mocks__", "e2e", "cypress") ||
		slices.Contains([]string{".test", ".spec", ".test-d", ".e2e-spec", ".cy"}, path.Ext(withoutExtension(filePath)))
}

// These match jest.mock and vi.doMock, as the name of their factory and as a statement that has none.
var (
	mockCallback = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+\.(do)?[mM]ock\(`) })
	moduleMock   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\w+\.(do)?[mM]ock\([^\n{]*\);?$`) })
)

func extractFacts(filePath string, text []byte) (*code.File, error) {
	x, err := extract(filePath, text)
	if err != nil {
		return nil, err
	}
	x.noteUnchecked()
	x.DropUnreachable()
	return x.File, nil
}

func isJavaScript(filePath string) bool {
	return strings.HasSuffix(filePath, "js") || strings.HasSuffix(filePath, ".jsx")
}

// isUntyped is isJavaScript for a file that has been read, which may be a component.
func isUntyped(file *code.File) bool { return isJavaScript(file.Path) || file.Module().Is(flagUntyped) }

func isDeclarationFile(filePath string) bool {
	return !isJavaScript(filePath) && strings.HasSuffix(strings.TrimSuffix(filePath, path.Ext(filePath)), ".d")
}

func withoutExtension(filePath string) string {
	stem := strings.TrimSuffix(filePath, path.Ext(filePath))
	if isDeclarationFile(filePath) {
		return strings.TrimSuffix(stem, ".d")
	}
	return stem
}
