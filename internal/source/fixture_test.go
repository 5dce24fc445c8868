package source

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// failer is the part of testing.TB that rapid's T has too.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

type tree = map[string]string

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// sandbox gives the test a home folder of its own and returns an empty project.
func sandbox(t testing.TB) string {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
			must(t, os.Unsetenv(name))
		}
	}
	t.Setenv("HOME", realPath(t.TempDir()))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return realPath(t.TempDir())
}

func write(t failer, root string, files tree) {
	t.Helper()
	for path, content := range files {
		path = filepath.Join(root, path)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

func touch(t failer, root string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		write(t, root, tree{path: ""})
	}
}

func git(t failer, dir string, args ...string) string {
	t.Helper()
	settings := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	var stderr strings.Builder
	cmd := exec.CommandContext(context.Background(), "git", append(settings, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, stderr.String())
	}
	return string(out)
}

func commitAll(t failer, dir string) {
	t.Helper()
	git(t, dir, "init", "-q")
	git(t, dir, "add", "-A")
	git(t, dir, "commit", "-qm", "files")
}

func isPython(base string) bool { return strings.HasSuffix(base, ".py") }

func list(t failer, root string) Listing {
	t.Helper()
	listing, err := List(context.Background(), root, isPython, dependencies)
	must(t, err)
	return listing
}

func expectFiles(t failer, root string, want ...string) {
	t.Helper()
	var got []string
	for _, file := range list(t, root).Files {
		got = append(got, file.Path)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("listed %q, want %q", got, want)
	}
}

// expectSkipped takes each path with a part of its reason.
func expectSkipped(t failer, root string, want ...Skip) {
	t.Helper()
	got := list(t, root).Skipped
	if !slices.EqualFunc(got, want, func(g, w Skip) bool { return g.Path == w.Path && strings.Contains(g.Reason, w.Reason) }) {
		t.Fatalf("skipped %q, want %q", got, want)
	}
}

func expectGitsView(t failer, root string) {
	t.Helper()
	paths := strings.Split(git(t, root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00")
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isPython(path) })
	slices.Sort(paths)
	expectFiles(t, root, paths...)
}

func expectError(t failer, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got error %v, want one with %q", err, part)
	}
}
