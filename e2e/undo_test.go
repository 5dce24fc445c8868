package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"featlens/internal/llm/llmtest"
)

const (
	stubOfF    = "def f(x):\n    pass\n"
	doublingF  = "def f(x):\n    return 2*x\n"
	formattedF = "def f(x):\n    return 2 * x\n"
)

func newDoubler(t *testing.T) (*repo, *llmtest.Server) {
	r := newRepo(t, "-- a.py --\n"+stubOfF)
	return r, r.withModel(llmtest.Step{Text: doublingF})
}

func (r *repo) writeF(file string, more ...string) outcome {
	return r.try(append([]string{"generate", file + "::f", "-r", "Double x.", "--write"}, more...)...)
}

// mustKeep fails unless the message says that what is in some file, and that file holds want.
func mustKeep(t *testing.T, message, what, want string) {
	t.Helper()
	place := regexp.MustCompile(what + ` is in (.*)`).FindStringSubmatch(message)
	if place == nil {
		t.Fatalf("nothing says where %s is: %s", what, message)
	}
	if kept, err := os.ReadFile(place[1]); string(kept) != want {
		t.Errorf("%s holds %q (%v), want %q", place[1], kept, err, want)
	}
}

func TestUndoTakesBackOneWriteAtATime(t *testing.T) {
	t.Parallel()
	r, _ := newDoubler(t)
	r.commitAll()
	names := r.fileNames(t)
	r.try("undo").mustFail(t, 1, "no write to undo")
	r.writeF("a.py").mustFail(t, 0)
	r.writeF("p/q/b.py").mustFail(t, 0)

	elsewhere := *r
	elsewhere.dir = t.TempDir()
	elsewhere.try("undo").mustFail(t, 1, "no write to undo")

	mustContain(t, r.run("undo"), "Removed p/q/b.py")
	r.mustHaveOnly(t, names)
	r.mustHold("a.py", doublingF)
	must(t, os.RemoveAll(r.cache))
	mustContain(t, elsewhere.run("undo", "--repo", r.dir), "Restored a.py")
	r.mustHold("a.py", stubOfF)
	r.try("undo").mustFail(t, 1, "no write to undo")
}

func TestUndoRefusesAChangedFile(t *testing.T) {
	t.Parallel()
	const edited = doublingF + "# Mine.\n"
	for name, unblock := range map[string]func(*repo) (want string){
		"until the edit is gone": func(r *repo) string {
			r.write("a.py", doublingF)
			r.run("undo")
			return stubOfF
		},
		"until the original is put back": func(r *repo) string {
			r.write("a.py", stubOfF)
			mustContain(r.t, r.run("undo"), "already")
			return stubOfF
		},
		"until it is skipped": func(r *repo) string {
			mustContain(r.t, r.run("undo", "--skip"), "the original is in")
			return edited
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, _ := newDoubler(t)
			names := r.fileNames(t)
			r.writeF("older.py").mustFail(t, 0)
			r.writeF("a.py").mustFail(t, 0)
			r.write("a.py", edited)
			for range 2 {
				out := r.try("undo")
				out.mustFail(t, 1, "has changed", "--skip")
				mustKeep(t, out.stderr, "the original", stubOfF)
				r.mustHold("a.py", edited)
			}
			r.mustHold("a.py", unblock(r))
			r.mustHold("older.py", doublingF)
			r.run("undo")
			r.mustHaveOnly(t, names)
		})
	}
}

func TestAFormatterInTheTestBlocksNeitherRollbackNorUndo(t *testing.T) {
	t.Parallel()
	r, _ := newDoubler(t)
	formatF := act("format", "a.py", "2*x", "2 * x")
	out := r.writeF("a.py", "--test", formatF+" && exit 1")
	out.mustFail(t, 1, "wasn't kept")
	mustKeep(t, out.stderr, "that text", formattedF)
	r.mustHold("a.py", stubOfF)
	r.try("undo").mustFail(t, 1, "no write to undo")

	r.writeF("a.py", "--test", formatF).mustFail(t, 0)
	r.mustHold("a.py", formattedF)
	mustKeep(t, r.try("undo").stderr, "that text", formattedF)
	r.mustHold("a.py", stubOfF)
}

func TestOtherPeoplesCodeIsRefusedBeforeAModelIsPaid(t *testing.T) {
	t.Parallel()
	r, server := newDoubler(t)
	for _, file := range []string{"vendor/modules.txt", "env/pyvenv.cfg", "pip/_vendor/vendor.txt", "node_modules/p/x", "shop/vendor/x"} {
		r.write(file, "")
	}
	r.write(".gitattributes", "libs/** linguist-vendored\n")
	r.write("libs/a.py", stubOfF)
	r.commitAll()
	files := []string{".git/hooks/a.py", ".Git/a.py", "node_modules/a.py", "vendor/m/a.py", "env/a.py", "pip/_vendor/a.py", "lib/site-packages/a.py", "libs/a.py"}
	if hasLinks {
		must(t, os.Symlink("node_modules/p", r.path("linked")))
		files = append(files, "linked/a.py")
	}
	if onWindows {
		files = append(files, `LIBS\a.py`, `Libs\new.py`, `Vendor\m\a.py`, `.git.\hooks\a.py`)
	}
	names := r.fileNames(t)
	for _, file := range files {
		if out := r.writeF(file); out.code == 0 {
			t.Errorf("%s was written", file)
		} else {
			mustContain(t, out.stderr, "own code")
		}
	}
	mustAsk(t, server, 0)
	r.mustHaveOnly(t, names)
	r.writeF("shop/vendor/a.py").mustFail(t, 0)
}

// The records are as the first release wrote them.
func TestReleasedRecordsAreRecovered(t *testing.T) {
	t.Parallel()
	const (
		written = `"written":{"exists":true,"bytes":"ZGVmIGYoeCk6CiAgICByZXR1cm4gMip4Cg=="}}`
		changed = `{"version":1,"path":"a.py","temporary":".featlens-mipflvwjue.tmp","new_folders":null,"on_trial":%v,` +
			`"original":{"exists":true,"bytes":"ZGVmIGYoeCk6CiAgICBwYXNzCg=="},` + written
		created = `{"version":1,"path":"p/q/b.py","temporary":"p/q/.featlens-w5m3eoqbls.tmp","new_folders":["p/q","p"],"on_trial":true,` +
			`"original":{"exists":false,"bytes":null},` + written
		kept = "original-20261201-101500.000-a.py"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		record string
		left   files
		want   string
	}{
		"on trial":    {fmt.Sprintf(changed, true), files{"a.py": doublingF}, stubOfF},
		"edited":      {fmt.Sprintf(changed, true), files{"a.py": formattedF}, formattedF},
		"not begun":   {fmt.Sprintf(changed, false), files{".featlens-mipflvwjue.tmp": "def"}, stubOfF},
		"not a trial": {fmt.Sprintf(changed, false), files{"a.py": doublingF}, doublingF},
		"a new file":  {created, files{"p/q/b.py": doublingF}, stubOfF},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, _ := newDoubler(t)
			root, err := filepath.EvalSymlinks(r.dir)
			must(t, err)
			sum, names := sha256.Sum256([]byte(root)), r.fileNames(t)
			data := repoAt(t, filepath.Join(r.home, ".local/share/featlens/writes", fmt.Sprintf("%x", sum[:12])))
			data.write("pending.json", c.record)
			data.write(kept, "kept")
			for file, text := range c.left {
				r.write(file, text)
			}
			said := r.try("generate", "a.py::f", "-r", "Double x.").stderr
			r.mustHold("a.py", c.want)
			r.mustHaveOnly(t, names)
			data.mustHold(kept, "kept")
			switch name {
			case "edited":
				mustKeep(t, said, "the original", stubOfF)
			case "not a trial":
				r.run("undo")
				r.mustHold("a.py", stubOfF)
			}
		})
	}
}
