//go:build integration

package e2e

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runTool runs a developer's program in the test's own environment, plus env.
func runTool(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	out := repoAt(t, dir).finish(command)
	if out.code != 0 {
		t.Fatalf("%v exited with %d:\n%s", args, out.code, out.stderr)
	}
	return strings.TrimSpace(out.stdout)
}

// mustRunTheExample runs the README's example in dir, as a user with nothing on PATH.
func mustRunTheExample(t *testing.T, program, dir string) {
	t.Helper()
	user := repoAt(t, dir)
	command := exec.Command(program, "context", "--repo", "examples/shop", shopTarget)
	command.Dir, command.Env = dir, []string{"HOME=" + user.home}
	out := user.finish(command)
	if out.code != 0 || out.stderr != "" {
		t.Fatalf("the example exited with %d:\n%s", out.code, out.stderr)
	}
	mustContain(t, out.stdout, "def refund(self, order: Order)", "class Order:\n", "def _require(")
}

func TestInstallFromAReleaseArchive(t *testing.T) {
	// Trimming paths would compile every dependency a second time.
	archive := runTool(t, "..", []string{"GOFLAGS=-trimpath=false"}, "go", "run", "./tools/release", "-version", "v9.8.7", "-o", t.TempDir())
	packed, err := os.ReadFile(archive)
	must(t, err)
	checksum, err := os.ReadFile(archive + ".sha256")
	must(t, err)
	mustContain(t, string(checksum), fmt.Sprintf("%x  %s", sha256.Sum256(packed), filepath.Base(archive)))

	folder := t.TempDir()
	runTool(t, folder, nil, "tar", "-xzf", archive)
	release := repoAt(t, filepath.Join(folder, strings.TrimSuffix(filepath.Base(archive), ".tar.gz")))
	program := release.path("featlens")
	mustRunTheExample(t, program, release.dir)
	mustContain(t, runTool(t, folder, nil, program, "--version"), "v9.8.7")

	for name, words := range map[string]string{
		"LICENSE":                           "The featlens authors",
		"licences/go/LICENSE":               "The Go Authors",
		"licences/SQLite.NOTICE":            "disclaims copyright",
		"licences/tiktoken.LICENSE":         "OpenAI",
		"licences/all-MiniLM-L6-v2.LICENSE": "Apache License",
	} {
		mustContain(t, release.read(name), words)
	}
	libraries, _ := filepath.Glob("../internal/view/third_party/*.min.js")
	build, err := buildinfo.ReadFile(program)
	must(t, err)
	if len(libraries) == 0 || len(build.Deps) == 0 {
		t.Fatalf("found %d libraries and %d modules to check", len(libraries), len(build.Deps))
	}
	for _, library := range libraries {
		mustContain(t, release.read("licences/view/"+strings.TrimSuffix(filepath.Base(library), "min.js")+"LICENSE"), "Copyright")
	}
	for _, module := range build.Deps {
		if files, _ := os.ReadDir(release.path("licences/modules/" + module.Path + "@" + module.Version)); len(files) == 0 {
			t.Errorf("%s is linked in without its licence", module.Path)
		}
	}
}

// The clone holds what is committed, so this fails if the build needs a file that git ignores.
func TestInstallFromAClone(t *testing.T) {
	checkout, err := filepath.Abs("..")
	must(t, err)
	clone, bin := t.TempDir(), t.TempDir()
	runTool(t, clone, nil, "git", "clone", "--quiet", "file://"+checkout, ".")
	runTool(t, clone, []string{"GOBIN=" + bin}, "go", "install", "./cmd/featlens")

	// Once the clone is gone, the program can't be reading anything in it.
	elsewhere := t.TempDir()
	must(t, os.Rename(filepath.Join(clone, "examples"), filepath.Join(elsewhere, "examples")))
	must(t, os.RemoveAll(clone))
	mustRunTheExample(t, filepath.Join(bin, "featlens"), elsewhere)
}
