// Package e2e tests the real binary on real files.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/answer"
	"featlens/internal/lang/langtest"
)

// binary is the program under test: FEATLENS_TEST_BINARY, or one built here.
var binary = os.Getenv("FEATLENS_TEST_BINARY")

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && acts[os.Args[1]] != nil {
		os.Exit(acts[os.Args[1]](os.Args[2:]))
	}
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	if binary == "" {
		dir, err := os.MkdirTemp("", "featlens-e2e")
		if err != nil {
			fmt.Println(err)
			return 1
		}
		defer func() { _ = os.RemoveAll(dir) }()
		binary = filepath.Join(dir, programName())
		// Leaving out debug information halves the time to link.
		if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "featlens/cmd/featlens").CombinedOutput(); err != nil {
			fmt.Printf("building featlens: %v\n%s", err, out)
			return 1
		}
	}
	return m.Run()
}

// repo is a folder of source files, with a home and a cache of its own.
type repo struct {
	t                testing.TB
	dir, home, cache string
	// env is added to a bare environment, which holds no key or endpoint.
	env []string
}

// repoAt uses a folder that exists.
func repoAt(t testing.TB, dir string) *repo {
	return &repo{t: t, dir: dir, home: t.TempDir(), cache: t.TempDir()}
}

// newRepo writes the files of a txtar archive.
func newRepo(t testing.TB, archive string) *repo {
	t.Helper()
	r := repoAt(t, t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		r.write(file.Name, string(file.Data))
	}
	return r
}

// shopTarget is the function that the example repository lacks.
const shopTarget = "shop/checkout.py::Checkout.refund"

// newShop copies the example repository.
func newShop(t testing.TB) *repo {
	t.Helper()
	r := repoAt(t, t.TempDir())
	if err := os.CopyFS(r.dir, os.DirFS("../examples/shop")); err != nil {
		t.Fatal(err)
	}
	return r
}

// corpus returns a project that tools/corpus/fetch.py has fetched, such as
// "deveval/Internet/boto", and fails if it is missing.
func corpus(t testing.TB, name string) *repo {
	t.Helper()
	dir := langtest.Work(name)
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("%v; fetch it with tools/corpus/fetch.py", err)
	}
	return repoAt(t, dir)
}

func (r *repo) path(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

func (r *repo) write(name, content string) {
	r.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(r.path(name)), 0o755), os.WriteFile(r.path(name), []byte(content), 0o644)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) read(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.path(name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(content)
}

// command returns featlens, ready to run in the repository.
func (r *repo) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Dir = r.dir
	command.Env = append(append(bareEnvironment(r.home), "FEATLENS_CACHE="+r.cache), r.env...)
	return command
}

type outcome struct {
	stdout, stderr string
	code           int
}

// try runs featlens, whatever comes of it.
func (r *repo) try(args ...string) outcome {
	r.t.Helper()
	return r.finish(r.command(args...))
}

func (r *repo) finish(command *exec.Cmd) outcome {
	r.t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		r.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// run returns the output of a command that must succeed.
func (r *repo) run(args ...string) string {
	r.t.Helper()
	out := r.try(args...)
	if out.code != 0 {
		r.t.Fatalf("featlens %s exited with %d:\n%s", strings.Join(args, " "), out.code, out.stderr)
	}
	return out.stdout
}

// context runs "featlens context" and decodes its answer.
func (r *repo) context(args ...string) *answer.Answer {
	r.t.Helper()
	var got answer.Answer
	if err := json.Unmarshal([]byte(r.run(append([]string{"context", "--format", "json"}, args...)...)), &got); err != nil {
		r.t.Fatal(err)
	}
	return &got
}

func entityNames(got *answer.Answer) []string {
	names := make([]string, len(got.Entities))
	for i, entity := range got.Entities {
		names[i] = entity.Name
	}
	return names
}

// mustContain fails unless the text has every part.
func mustContain(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
