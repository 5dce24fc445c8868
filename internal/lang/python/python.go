// Package python reads, resolves and edits Python 2 and 3.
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
)

// Language is Python.
type Language struct{}

var pythonGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

// Name implements lang.Language.
func (Language) Name() string { return "python" }

// Fence implements lang.Language.
func (Language) Fence(string) string { return "python" }

// rootMarkers are the files that stand where imports start.
var rootMarkers = []string{"pyproject.toml", "setup.cfg", "requirements.txt", "setup.py", "manage.py"}

// Role implements lang.Language.
func (Language) Role(base string) lang.Role {
	switch {
	case strings.HasSuffix(base, ".py") || strings.HasSuffix(base, ".pyi"):
		return lang.Source
	case slices.Contains(rootMarkers, base):
		return lang.Project
	}
	return lang.Foreign
}

// IsTest follows the discovery rules of pytest and unittest. A folder named
// "testing" doesn't count: it is usually a library's public test support.
func (Language) IsTest(filePath string) bool {
	dir, base := path.Split(filePath)
	for folder := range strings.SplitSeq(dir, "/") {
		if folder == "tests" || folder == "test" {
			return true
		}
	}
	return strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py") || base == "tests.py" || base == "conftest.py"
}

// Encoding reads the coding comment of PEP 263, which stands on line one or two.
func (Language) Encoding(raw []byte) string {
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
				rest := strings.TrimLeftFunc(name, func(r rune) bool { return r == '-' || r == '.' || r < 0x80 && isWordByte(byte(r)) })
				return name[:len(name)-len(rest)]
			}
		}
	}
	return ""
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
