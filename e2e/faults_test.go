package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// newMall is the shop with many copies beside it, so that indexing takes long
// enough to interrupt and is written in several transactions.
func newMall(t *testing.T, copies int) *repo {
	r := newShop(t)
	text := strings.Repeat(r.read("shop/orders.py")+r.read("shop/stock.py")+r.read("shop/reports.py"), 4)
	for i := range copies {
		r.write(fmt.Sprintf("branch%d/part%d.py", i/3, i), strings.ReplaceAll(text, "Order", fmt.Sprint("Order", i)))
	}
	return r
}

// indexKills is raised by the integration tests.
var indexKills = 12

func TestKillsWhileIndexing(t *testing.T) {
	r := newMall(t, 40)
	start := time.Now()
	want := r.fresh().run("context", shopTarget)
	wholeRun := time.Since(start)
	random, interrupted := rand.New(rand.NewPCG(7, 7)), 0
	for kill := range indexKills {
		if kill%2 == 0 {
			must(t, os.RemoveAll(r.cache))
		} else {
			// A blank line more makes an update with no effect on the answer.
			for i := range 40 {
				name := fmt.Sprintf("branch%d/part%d.py", i/3, i)
				r.write(name, r.read(name)+"\n")
			}
		}
		command := r.command("index")
		must(t, command.Start())
		time.Sleep(time.Duration(random.Float64() * float64(wholeRun)))
		_ = command.Process.Kill()
		if command.Wait() != nil {
			interrupted++
		}
		if out := r.try("context", shopTarget); out.stdout != want {
			t.Fatalf("after kill %d the answer differs from a fresh index's: %s", kill, out.stderr)
		}
	}
	if interrupted == 0 {
		t.Error("no kill came in time to interrupt anything")
	}
}

func TestFlippedBytesInTheIndex(t *testing.T) {
	r := newShop(t)
	want := r.run("context", shopTarget)
	intact, err := os.ReadFile(r.database())
	must(t, err)
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 40 {
		damaged := []byte(string(intact))
		for range 1 + round {
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		}
		// The header and the first directory say where all else is.
		damaged[random.IntN(80)] ^= byte(round % 2 << random.IntN(8))
		must(t, os.WriteFile(r.database(), damaged, 0o600))
		if out := r.try("context", shopTarget); out.stdout != want {
			t.Fatalf("round %d gives another answer: %s", round, out.stderr)
		}
	}
}

func TestIndexFromAnotherBuild(t *testing.T) {
	r := newShop(t)
	want := r.run("context", shopTarget)
	before, err := os.ReadFile(r.database())
	must(t, err)
	program, err := os.ReadFile(binary)
	must(t, err)
	upgraded := r.command("context", shopTarget)
	upgraded.Path = filepath.Join(t.TempDir(), programName())
	must(t, os.WriteFile(upgraded.Path, append(program, "another build"...), 0o755))
	out := r.finish(upgraded)
	after, err := os.ReadFile(r.database())
	must(t, err)
	if out.stdout != want || string(after) == string(before) {
		t.Errorf("another build must rebuild the index and answer alike: %s", out.stderr)
	}
}

func TestUnusableCache(t *testing.T) {
	for name, hinder := range map[string]func(*testing.T, *repo) *exec.Cmd{
		"locked": func(t *testing.T, r *repo) *exec.Cmd {
			r.run("index")
			r.write("shop/mail.py", r.read("shop/mail.py")+"\n")
			lock := flock.New(r.database() + ".lock")
			must(t, lock.Lock())
			t.Cleanup(func() { _ = lock.Unlock() })
			return r.command("context", shopTarget)
		},
		// Modes don't stop root, but nobody can make a folder inside a file.
		"read-only": func(_ *testing.T, r *repo) *exec.Cmd {
			r.cache = filepath.Join(r.path("shop/mail.py"), "cache")
			return r.command("context", shopTarget)
		},
		// A limit on the size of files fails writes part way, as a full disk does.
		"full": func(t *testing.T, r *repo) *exec.Cmd {
			return underLimits(t, `trap '' XFSZ; ulimit -f 80`, r.command("context", shopTarget))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newMall(t, 12)
			command := hinder(t, r)
			want := r.fresh().run("context", shopTarget)
			if out := r.finish(command); out.stdout != want || out.code != 0 || strings.Count(out.stderr, "\n") != 1 {
				t.Errorf("exit %d, same answer %v, and not one line on standard error: %q", out.code, out.stdout == want, out.stderr)
			}
			if r.run("context", shopTarget) != want {
				t.Error("the next answer differs")
			}
		})
	}
}

func TestCachesArePrivateAndDontPileUp(t *testing.T) {
	gone, kept := newShop(t), newShop(t)
	gone.cache = filepath.Join(gone.cache, "new")
	kept.cache = gone.cache
	gone.run("index")
	must(t, os.RemoveAll(gone.dir))
	kept.run("index")
	if !strings.Contains(kept.run("status"), kept.database()) {
		t.Error("the cache that is left is not the living repository's")
	}
	must(t, filepath.WalkDir(kept.cache, func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 && !onWindows {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
