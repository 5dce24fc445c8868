package langtest

import (
	"cmp"
	"os"
	"path/filepath"
)

// Work returns a path in the folder where the scripts in tools keep corpora and
// what they make of them.
func Work(parts ...string) string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return filepath.Join(cmp.Or(os.Getenv("FEATLENS_WORK"), filepath.Join(cache, "featlens-work")), filepath.Join(parts...))
}
