package testrun

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestScratchUndoesWhatARunDid(t *testing.T) {
	project, outside := t.TempDir(), t.TempDir()
	must := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	write := func(dir, name, content string) error {
		path := filepath.Join(dir, name)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	}
	expect := func(dir string, files map[string]string) {
		t.Helper()
		for name, want := range files {
			if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
				t.Errorf("%s in %s holds %q, want %q", name, dir, got, want)
			}
		}
	}
	must(write(project, "a.py", "a"), write(project, "b.py", "b"), write(project, "data/c", "c"),
		write(project, "d", "d"), write(outside, "e", "e"),
		os.Symlink(filepath.Join(project, "d"), filepath.Join(project, "inward")), os.Symlink(outside, filepath.Join(project, "outward")))
	s, err := NewScratch(project)
	must(err)
	defer s.Remove()

	must(s.Put("a.py", []byte("first")))
	expect(s.Root, map[string]string{"a.py": "first", "inward": "d", "outward/e": ""})
	must(write(s.Root, "inward", "x"), write(s.Root, "litter", "x"), os.RemoveAll(filepath.Join(s.Root, "data")))
	must(s.Put("b.py", []byte("second")))
	expect(s.Root, map[string]string{"a.py": "a", "b.py": "second", "data/c": "c", "d": "d", "litter": ""})
	must(os.RemoveAll(s.Root), s.Put("a.py", []byte("third")))
	expect(s.Root, map[string]string{"a.py": "third", "b.py": "b"})
	expect(project, map[string]string{"a.py": "a", "b.py": "b", "data/c": "c", "d": "d"})
}
