// Package python reads and links Python 2 and 3.
package python

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
	"featlens/internal/source"
)

// Language is Python.
var Language = &lang.Language{
	Reader: lang.Reader{Extract: extractFacts, Outline: readOutline, Calls: readCalls},
	Link:   link,
	Traits: lang.Traits{
		Name:   "python",
		Fence:  func(string) string { return "python" },
		Role:   role,
		IsTest: isTest,

		Interpreters:     map[string]string{"python": ".py", "pypy": ".py", "uv": ".py", "pipx": ".py"},
		IsStructural:     isProtocol,
		DeclaredEncoding: declaredEncoding,

		Dependencies: source.Dependencies{
			Folders:   []string{"site-packages"},
			Markers:   []string{"pyvenv.cfg", "conda-meta"},
			Vendored:  []string{"*vendor/vendor*.txt"},
			Manifests: []string{"*.dist-info/RECORD"},
		},
		Tests:   lang.Tests{FolderSetUp: conftest, FixtureMark: "fixture", IsSetUp: isAutouse},
		Layout:  codeLayout,
		Imports: importSyntax,
		Marks:   lang.Marks{Comment: "#", Elided: " ..."},
	},
}

var pythonGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

// rootMarkers are the files that stand where imports start.
var rootMarkers = []string{"pyproject.toml", "setup.cfg", "requirements.txt", "setup.py", "manage.py"}

func role(base string) lang.Role {
	switch {
	case strings.HasSuffix(base, ".py") || strings.HasSuffix(base, ".pyi"):
		return lang.Source
	case slices.Contains(rootMarkers, base):
		return lang.Project
	}
	return lang.Foreign
}

// isTest follows the discovery rules of pytest and unittest. A folder named
// "testing" doesn't count: it is usually a library's public test support.
func isTest(filePath string) bool {
	base := path.Base(filePath)
	return lang.InFolder(filePath, "test", "tests") ||
		strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py") || base == "tests.py" || base == conftest
}

const conftest = "conftest.py"

func isAutouse(header string) bool {
	return strings.Contains(strings.Join(strings.Fields(header), ""), "autouse=True")
}

// declaredEncoding reads the coding comment of PEP 263, which stands on line one or two.
func declaredEncoding(raw []byte) string {
	for range 2 {
		var line []byte
		line, raw, _ = bytes.Cut(raw, []byte("\n"))
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			break
		}
		for _, marker := range []string{"coding:", "coding="} {
			if _, rest, found := bytes.Cut(line, []byte(marker)); found {
				name := strings.TrimSpace(string(rest))
				rest := strings.TrimLeftFunc(name, func(r rune) bool { return r == '-' || r == '.' || r < 0x80 && lang.IsWordByte(byte(r)) })
				return name[:len(name)-len(rest)]
			}
		}
	}
	return ""
}
