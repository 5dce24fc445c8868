package apply

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGitAppliesAnyDiff(t *testing.T) {
	workTree, plain := t.TempDir(), t.TempDir()
	git := func(dir, input string, args ...string) ([]byte, error) {
		command := exec.Command("git", args...)
		command.Dir, command.Stdin, command.Env = dir, strings.NewReader(input), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		return command.CombinedOutput()
	}
	if out, err := git(workTree, "", "init"); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	content := rapid.Custom(func(t *rapid.T) []byte {
		pieces := []string{"a\n", "b\n", "c\r\n", "\n", "\r\n", "caf\xe9\n",
			"--- x\n", "u\x00\n\x00", "\xef\xbb\xbf", "end", "1\n2\n3\n4\n5\n6\n7\n"}
		return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), ""))
	})
	rapid.Check(t, func(t *rapid.T) {
		c := Change{
			Path:   rapid.SampledFrom([]string{"a.py", "my dir/a b.py", "模块/文件.py", `q"t/a b.py`}).Draw(t, "path"),
			Before: content.Draw(t, "before"), After: append(content.Draw(t, "after"), rapid.SampledFrom([]string{"x", "x\n"}).Draw(t, "last")...),
		}
		c.IsNew = len(c.Before) == 0 && rapid.Bool().Draw(t, "new")
		// The root is a work tree, a folder inside one, or neither.
		root := rapid.SampledFrom([]string{workTree, filepath.Join(workTree, "inner"), plain}).Draw(t, "root")
		file, from := filepath.Join(root, c.Path), root
		_ = os.MkdirAll(filepath.Dir(file), 0o755)
		if _ = os.Remove(file); !c.IsNew {
			_ = os.WriteFile(file, c.Before, 0o644)
		}
		if root == workTree && rapid.Bool().Draw(t, "from its folder") {
			from = filepath.Dir(file)
		}
		diff, err := c.Diff(root == workTree)
		if err != nil {
			t.Fatal(err)
		}
		out, err := git(from, diff, "apply", "--allow-empty")
		if got, _ := os.ReadFile(file); err != nil || !bytes.Equal(got, c.After) {
			t.Fatalf("got %q (%v: %s) from\n%q", got, err, out, diff)
		}
	})
}
