package source

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRoot(t *testing.T) {
	base := sandbox(t)
	home := homeFolder()
	touch(t, base, "repo/.git/HEAD", "repo/a/b/x.py", "repo/linked/.git", "repo/linked/c/x.py", "plain/d/x.py")
	touch(t, home, ".git/HEAD", "project/x.py")
	must(t, os.Symlink(base+"/repo/a", base+"/link"))
	must(t, os.Symlink(home, base+"/home"))
	t.Chdir(base)
	for _, c := range []struct {
		dir   string
		exact bool
		want  string
	}{
		{"repo/a/b", false, base + "/repo"},
		{"repo/a/b", true, base + "/repo/a/b"},
		{"repo/linked/c", false, base + "/repo/linked"},
		{"plain/d", false, base + "/plain/d"},
		{"link/b", false, base + "/repo"},
		{"link", true, base + "/repo/a"},
		{home + "/project", false, home + "/project"},
	} {
		if got, err := Root(c.dir, c.exact); err != nil || got != filepath.Clean(c.want) {
			t.Errorf("Root(%q, %v) = %q, %v; want %q", c.dir, c.exact, got, err, c.want)
		}
	}
	for dir, reason := range map[string]string{
		home: "home folder", "home": "home folder", "/": "root of the file system",
		"missing": "does not exist", "plain/d/x.py": "not a folder",
	} {
		for _, exact := range []bool{false, true} {
			_, err := Root(dir, exact)
			expectError(t, err, reason)
		}
	}
}
