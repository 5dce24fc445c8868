package langtest

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// Work returns a path in the folder where the scripts in tools keep corpora and
// what they make of them.
func Work(parts ...string) string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return filepath.Join(cmp.Or(os.Getenv("FEATLENS_WORK"), filepath.Join(cache, "featlens-work")), filepath.Join(parts...))
}

// Corpus returns the folders of the real projects whose files have the extension.
func Corpus(t testing.TB, extension string) (dirs []string) {
	t.Helper()
	for _, pattern := range map[string][]string{
		".go": {"heldout/go/*"}, ".java": {"heldout/java/*"}, ".js": {"heldout/javascript/*"}, ".ts": {"heldout/typescript/*"},
		".rs": {"heldout/rust/*"},
		".py": {"deveval/*/alembic", "deveval/*/boto", "deveval/*/falcon", "deveval/*/kinto", "deveval/*/mrjob"},
	}[extension] {
		found, _ := filepath.Glob(Work(pattern))
		if dirs = append(dirs, found...); len(found) == 0 {
			t.Fatalf("nothing matches %s: see tools/corpus/README.md", Work(pattern))
		}
	}
	return dirs
}
