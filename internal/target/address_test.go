package target

import (
	"strings"
	"testing"
)

func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{"a.py", "a.py:3:4", "a b/c.ts::C.#m", ":", "::", "a:-1", "a::b::c()"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, target string) {
		a, err := parseAddress(target)
		if err == nil && (!strings.HasPrefix(target, a.path) || a.line < 0 || a.line > 0 && a.name != "") {
			t.Errorf("%q is read as %+v", target, a)
		}
	})
}
