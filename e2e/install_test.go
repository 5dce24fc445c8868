//go:build integration

package e2e

import (
	"debug/buildinfo"
	"debug/elf"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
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

// mustDoTheMainJob plans a change to a copy of the example repository, asks what to reuse, and has a wrong change reviewed.
// The user has only these variables, and the command is the way that they run featlens.
func mustDoTheMainJob(t *testing.T, shop fs.FS, env []string, featlens ...string) {
	t.Helper()
	user := repoAt(t, t.TempDir())
	must(t, os.CopyFS(user.dir, shop))
	user.commitAll()
	run := func(args ...string) string {
		command := exec.Command(featlens[0], append(featlens[1:], args...)...)
		command.Dir, command.Env = user.dir, append(bareEnvironment(user.home), env...)
		out := user.finish(command)
		if out.code != 0 || out.stderr != "" {
			t.Fatalf("%v exited with %d:\n%s", command.Args, out.code, out.stderr)
		}
		return out.stdout
	}
	mustContain(t, run("plan", "-r", "Reserved stock is lost when a payment is declined."), checkoutFile)
	mustContain(t, run("context", shopTarget), "def refund(self, order: Order)", "class Order:\n", "def _require(")
	user.write(checkoutFile, strings.Replace(user.read(checkoutFile), refundStub, "        pay_back(order)\n", 1))
	mustContain(t, run("review"), "unknown-name", "pay_back")
}

func TestInstallFromARelease(t *testing.T) {
	dist := repoAt(t, t.TempDir())
	files := strings.Fields(runTool(t, "..", nil, "go", "run", "./tools/release", "-version", "v9.8.7", "-targets", "linux/"+runtime.GOARCH, "-o", dist.dir))
	if len(files) != 3 {
		t.Fatalf("the release has %v", files)
	}
	for _, file := range files {
		runTool(t, dist.dir, nil, "sha256sum", "--check", file+".sha256")
	}
	archive, wheel, npmPackage := files[0], files[1], files[2]
	shop, python := os.DirFS("../examples/shop"), runTool(t, "..", nil, "tools/env.sh", "release")+"/bin/"

	t.Run("archive", func(t *testing.T) { mustInstallFromTheArchive(t, archive) })
	t.Run("uvx", func(t *testing.T) {
		mustDoTheMainJob(t, shop, []string{"UV_PYTHON=" + python + "python", "UV_OFFLINE=1"}, python+"uvx", "--quiet", "--from", wheel, "featlens")
	})
	t.Run("pip", func(t *testing.T) {
		// Unlike the installers, "wheel unpack" checks each file against RECORD, and "packaging" checks each field of the metadata.
		const validate = "import sys, packaging.metadata as m; m.Metadata.from_email(open(sys.argv[1]).read())"
		folder := t.TempDir()
		runTool(t, folder, nil, python+"wheel", "unpack", wheel)
		runTool(t, folder, nil, python+"python", "-c", validate, "featlens-9.8.7/featlens-9.8.7.dist-info/METADATA")
		runTool(t, folder, nil, "python3", "-m", "venv", "--without-pip", "venv")
		runTool(t, folder, nil, "python3", "-m", "pip", "--python", "venv", "install", "--no-index", wheel)
		mustDoTheMainJob(t, shop, nil, folder+"/venv/bin/featlens")
	})
	offline := []string{"npm_config_offline=true", "npm_config_update_notifier=false"}
	t.Run("npx", func(t *testing.T) {
		mustDoTheMainJob(t, shop, offline, "npx", "--yes", "--package", npmPackage, "featlens")
	})
	t.Run("npm", func(t *testing.T) {
		prefix := t.TempDir()
		runTool(t, prefix, append(offline, "npm_config_cache="+t.TempDir()), "npm", "install", "--global", "--prefix", prefix, npmPackage)
		mustDoTheMainJob(t, shop, nil, prefix+"/bin/featlens")
	})
}

func mustInstallFromTheArchive(t *testing.T, archive string) {
	folder := t.TempDir()
	runTool(t, folder, nil, "tar", "-xzf", archive)
	release := repoAt(t, filepath.Join(folder, strings.TrimSuffix(filepath.Base(archive), ".tar.gz")))
	program := release.path("featlens")
	mustDoTheMainJob(t, os.DirFS(release.path("examples/shop")), nil, program)
	mustContain(t, runTool(t, folder, nil, program, "--version"), "v9.8.7")
	// An index and a context need no other program, not even git.
	alone := exec.Command(program, "context", "--repo", "examples/shop", shopTarget)
	alone.Dir, alone.Env = release.dir, []string{"HOME=" + release.home}
	mustContain(t, release.finish(alone).stdout, "def _require(")

	linked, err := elf.Open(program)
	must(t, err)
	defer func() { _ = linked.Close() }()
	if slices.ContainsFunc(linked.Progs, func(segment *elf.Prog) bool { return segment.Type == elf.PT_INTERP }) {
		t.Error("the program isn't static")
	}

	for name, words := range map[string]string{
		"LICENSE":                           "The featlens authors",
		"licences/c/musl.COPYRIGHT":         "Rich Felker",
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
func TestInstallFromAGitURL(t *testing.T) {
	checkout, err := filepath.Abs("..")
	must(t, err)
	clone, bin := t.TempDir(), t.TempDir()
	runTool(t, clone, nil, "git", "clone", "--quiet", "file://"+checkout, ".")
	runTool(t, clone, []string{"GOBIN=" + bin}, "go", "install", "./cmd/featlens")

	// Once the clone is gone, the program can't be reading anything in it.
	must(t, os.RemoveAll(clone))
	mustDoTheMainJob(t, os.DirFS("../examples/shop"), nil, filepath.Join(bin, "featlens"))
}
