package python

import (
	"slices"
	"strings"
	"testing"
)

func TestWithoutImports(t *testing.T) {
	for _, c := range []struct {
		before, after string
		moved         []string
	}{
		{"import gone\nimport kept\n", "\nimport kept\n", []string{"import gone"}},
		{"import kept, gone.sub  # why\n", "import kept\n", []string{"import gone.sub"}},
		{"from . import a as gone, gone as kept\n", "from . import gone as kept\n", []string{"from . import a as gone"}},
		{"from gone import kept  # gone\n", "from gone import kept  # gone\n", nil},
		{"from m import (\n    a,  # (gone), b\n    gone,\n    c,\n)\nx = 1\n", "from m import a, c\n\n\n\n\nx = 1\n", []string{"from m import gone"}},
		{"from m import a, \\\n    gone\n", "from m import a\n\n", []string{"from m import gone"}},
		{"from m import \\\n    (a, gone)\n", "from m import a\n\n", []string{"from m import gone"}},
		{"try:\n    import gone\nexcept ImportError:\n    pass\n", "try:\n    import gone\nexcept ImportError:\n    pass\n", nil},
		{"import gone; x = 1\nimportant, gone\n", "import gone; x = 1\nimportant, gone\n", nil},
	} {
		after, moved := withoutImports(c.before, map[string]bool{"gone": true})
		if after != c.after || !slices.Equal(moved, c.moved) {
			t.Errorf("%q became %q and %q, want %q and %q", c.before, after, moved, c.after, c.moved)
		}
		if strings.Count(after, "\n") != strings.Count(c.before, "\n") {
			t.Errorf("the lines of %q moved", c.before)
		}
	}
}
