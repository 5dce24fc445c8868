package e2e

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/lang/all"
	"featlens/internal/retrieve"
)

const refundStub = "        raise NotImplementedError\n"

// Invariant 1. The engine's own property test tries many more repositories.
//
// Each archive's comment is the target. Its file has the lines IMPORTS, DOC and BODY,
// and each "variant" after it gives those three, with lines of "=" between them.
func TestBlindToTheAnswer(t *testing.T) {
	paths, _ := filepath.Glob("testdata/blind/*.txtar")
	for _, language := range all.Languages() {
		if !slices.Contains(paths, filepath.Join("testdata", "blind", language.Name+".txtar")) {
			t.Errorf("%s needs an archive in testdata/blind", language.Name)
		}
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			must(t, err)
			first := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "variant stub" })
			r, target := newRepo(t, string(txtar.Format(&txtar.Archive{Files: archive.Files[:first]}))), strings.TrimSpace(string(archive.Comment))
			file, _, _ := strings.Cut(target, "::")
			template, ofStub := r.read(file), map[retrieve.Method]string{}
			for _, variant := range archive.Files[first:] {
				parts := strings.Split(string(variant.Data), "=\n")
				r.write(file, strings.NewReplacer("IMPORTS\n", parts[0], "DOC\n", parts[1], "BODY\n", parts[2]).Replace(template))
				for _, method := range retrieve.Methods() {
					ranking := r.blindRanking(target, method)
					if ofStub[method] = cmp.Or(ofStub[method], ranking); ranking != ofStub[method] {
						t.Errorf("%s: the %s gives\n%s\nand the stub gives\n%s", method, variant.Name, ranking, ofStub[method])
					}
				}
			}
			mustContain(t, strings.ToLower(ofStub[retrieve.Default]), "warehouse.restock")
		})
	}
}

// blindRanking returns the ranking and the prompt. It fails if the prompt shows the word that marks a body or its documentation.
func (r *repo) blindRanking(target string, method retrieve.Method) (ranking string) {
	r.t.Helper()
	got := r.context(target, "--rewrite", "-r", "Refund the order and restock its items.", "-n", "30", "--method", string(method))
	if !got.Target.Exists || strings.Contains(strings.ToLower(got.Context), "giveaway") {
		r.t.Errorf("%s: the target is %+v, or its body shows in the prompt:\n%s", method, got.Target, got.Context)
	}
	for _, entity := range got.Entities {
		ranking += fmt.Sprintln(entity.Name, entity.Score, entity.Why)
	}
	// The target's line moves with the imports and the documentation above it.
	return ranking + fmt.Sprintln(got.Relations) + strings.Replace(got.Context, fmt.Sprint(":", got.Target.StartLine), "", 1)
}

func (r *repo) everything() string {
	r.t.Helper()
	return r.run("context", shopTarget, "--format", "json") + r.run("context", "-r", "send money back", "--format", "json") +
		r.run("features") + r.run("features", "--all") + r.run("plan", "-r", "send money back", "--format", "json")
}

// fresh returns the same files with an empty cache.
func (r *repo) fresh() *repo {
	other := repoAt(r.t, r.dir)
	other.env = r.env
	return other
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Invariant 2.
func TestNeverStale(t *testing.T) {
	r := newShop(t)
	previous := r.everything()
	for _, change := range []struct {
		name string
		make func()
	}{
		{"an added file", func() {
			r.write("shop/refunds.py", "def refund_money(order):\n    \"\"\"Give an order's money back.\"\"\"\n")
		}},
		{"an edit that keeps size and time", func() {
			// The first query must find the file old enough to trust its stamp.
			time.Sleep(100 * time.Millisecond)
			r.run("index")
			info, err := os.Stat(r.path("shop/refunds.py"))
			must(t, err)
			r.write("shop/refunds.py", strings.ReplaceAll(r.read("shop/refunds.py"), "refund_money", "return_money"))
			must(t, os.Chtimes(r.path("shop/refunds.py"), info.ModTime(), info.ModTime()))
		}},
		{"a moved file", func() { must(t, os.Rename(r.path("shop/refunds.py"), r.path("shop/aftersales.py"))) }},
		{"a deleted file", func() { must(t, os.Remove(r.path("shop/mail.py"))) }},
		{"a new ignore rule", func() { r.write(".featlensignore", "reports.py\n") }},
	} {
		change.make()
		updated := r.everything()
		if updated == previous {
			t.Errorf("%s changed nothing", change.name)
		}
		if updated != r.fresh().everything() {
			t.Errorf("after %s the updated index differs from a fresh one", change.name)
		}
		previous = updated
	}
}

func (r *repo) git(args ...string) {
	r.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Env = r.dir, bareEnvironment(r.home)
	if out, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r *repo) commitAll() {
	r.t.Helper()
	r.git("init", "-q")
	r.git("add", "-A")
	r.git("commit", "-qm", "files")
}

// Invariant 3.
func TestDeterministic(t *testing.T) {
	r := newShop(t)
	want := r.everything()
	for _, threads := range []string{"1", "3", "16"} {
		other := r.fresh()
		other.env = []string{"GOMAXPROCS=" + threads}
		if cold, warm := other.everything(), other.everything(); cold != want || warm != want {
			t.Errorf("the answers differ with %s threads", threads)
		}
	}
}

// contents returns a hash and the time of everything below a folder.
func contents(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		content, _ := os.ReadFile(path)
		found[path] = fmt.Sprint(sha256.Sum256(content), info.ModTime())
		return nil
	}))
	return found
}

// Invariant 4.
func TestLocalAndReadOnly(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = listener.Close() }()
	var connections atomic.Int32
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connections.Add(1)
			_ = connection.Close()
		}
	}()
	r, outside := newShop(t), newRepo(t, "-- leak.py --\ndef outside_the_repository(): pass\n")
	address := "http://" + listener.Addr().String()
	r.env = []string{"OPENAI_BASE_URL=" + address, "ANTHROPIC_BASE_URL=" + address, "OPENAI_API_KEY=k", "HTTP_PROXY=" + address, "HTTPS_PROXY=" + address}
	r.write(".env", "FEATLENS_EMBED_URL="+address+"\nFEATLENS_EMBED_MODEL=m\n")
	r.write("setup.py", fmt.Sprintf("open(%q, 'w')\n", outside.path("ran")))
	r.commitAll()
	r.git("config", "core.fsmonitor", "touch "+outside.path("ran"))
	if hasLinks {
		must(t, os.Symlink(outside.path("leak.py"), r.path("shop/link.py")))
		must(t, os.Symlink(outside.dir, r.path("shop/linked")))
	}

	before := []map[string]string{contents(t, r.dir), contents(t, outside.dir), contents(t, r.home)}
	output := r.run("index") + r.everything() + r.run("context", "-r", "outside the repository")
	after := []map[string]string{contents(t, r.dir), contents(t, outside.dir), contents(t, r.home)}
	if !slices.EqualFunc(before, after, maps.Equal) {
		t.Error("something was written outside the cache")
	}
	if strings.Contains(output, "outside_the_repository") || connections.Load() > 0 {
		t.Errorf("featlens left the repository; it made %d connections", connections.Load())
	}
}

func (r *repo) database() string {
	r.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(r.cache, "*", "*", "index*.pack"))
	if len(paths) != 1 {
		r.t.Fatalf("the cache holds %v, not one index", paths)
	}
	return paths[0]
}

// Invariant 5. Descriptions that outlive the index are tested with describe.
func TestTheIndexIsACache(t *testing.T) {
	r := newShop(t)
	want := r.run("context", shopTarget)
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"truncated": func(db []byte) []byte { return db[:len(db)/2] },
		"garbage":   func([]byte) []byte { return []byte(strings.Repeat("garbage ", 1000)) },
		"another format": func(db []byte) []byte {
			return []byte(strings.Replace(string(db), "FLPACK1", "FLPACK0", 1))
		},
	} {
		db, err := os.ReadFile(r.database())
		must(t, err)
		must(t, os.WriteFile(r.database(), damage(db), 0o600))
		if out := r.try("context", shopTarget); out.stdout != want || out.code != 0 || strings.Count(out.stderr, "\n") != 1 {
			t.Errorf("%s: exit %d, same answer %v, and not one line on standard error: %q", name, out.code, out.stdout == want, out.stderr)
		}
		if out := r.try("context", shopTarget); out.stdout != want || out.stderr != "" {
			t.Errorf("%s: the index wasn't repaired: %q", name, out.stderr)
		}
	}
}
