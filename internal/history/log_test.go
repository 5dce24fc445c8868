package history

import (
	"crypto/md5"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"featlens/internal/store"
)

// clone is a git work tree, and a reader of it that keeps its store.
type clone struct {
	t   *testing.T
	top string
	*Reader
}

func cloneAt(t *testing.T, dir string) clone {
	isSource := func(path string) bool { return strings.HasSuffix(path, ".py") }
	return clone{t, dir, &Reader{Root: dir, Store: store.InMemory(), IsSource: isSource}}
}

func newClone(t *testing.T, options ...string) clone {
	c := cloneAt(t, t.TempDir())
	c.git(append([]string{"init", "-q", "-b", "main"}, options...)...)
	c.commit("Start", "pay.py", "def pay():\n    charge()\n", "README", "Pays.")
	return c
}

func (c clone) git(args ...string) string {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Pat Doe", "-c", "user.email=pat@example.com"}, args...)...)
	command.Dir, command.Env = c.top, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.top}
	out, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (c clone) write(pathsAndTexts ...string) {
	c.t.Helper()
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		path := filepath.Join(c.top, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			c.t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(pair[1]), 0o644); err != nil {
			c.t.Fatal(err)
		}
	}
}

func (c clone) commit(message string, pathsAndTexts ...string) {
	c.t.Helper()
	c.write(pathsAndTexts...)
	c.git("add", "-A")
	c.git("commit", "-qm", message)
}

// vocabulary has the names that the tests' files use.
const vocabulary = "def pay charge audit refund notify retry tell send"

// read describes the log, a line for each commit. It fails unless a reader with an empty store gives the same.
func (c clone) read() string {
	c.t.Helper()
	tree := Tree{Read: func(path string) ([]byte, error) { return os.ReadFile(filepath.Join(c.Root, path)) }}
	for _, pattern := range []string{"*.py", "*/*.py"} {
		paths, _ := filepath.Glob(filepath.Join(c.Root, pattern))
		for _, path := range paths {
			path, _ = filepath.Rel(c.Root, path)
			content, _ := tree.Read(path)
			tree.Files = append(tree.Files, Current{filepath.ToSlash(path), int64(len(content)), md5.Sum(content)})
		}
	}
	var described [2]string
	for i, reader := range []*Reader{c.Reader, cloneAt(c.t, c.Root).Reader} {
		log, err := reader.Read(c.t.Context(), tree)
		if err != nil {
			c.t.Fatal(err)
		} else if log == nil {
			continue
		}
		for _, commit := range append([]Commit{log.Uncommitted}, log.Commits...) {
			for _, change := range commit.Changes {
				described[i] += fmt.Sprintf("%s | %s | %s\n", commit.Subject, change.Path, spelled(change.Sites, vocabulary))
			}
		}
	}
	if described[0] != described[1] {
		c.t.Errorf("the updated log is\n%sand a fresh one\n%s", described[0], described[1])
	}
	return described[0]
}

func (c clone) expect(lines ...string) {
	c.t.Helper()
	if got, want := strings.TrimSuffix(c.read(), "\n"), strings.Join(lines, "\n"); got != want {
		c.t.Errorf("the log is\n%s\nwant\n%s", got, want)
	}
}

const (
	audited  = "def pay():\n    charge()\n    audit()\n"
	notified = audited + "    notify()\n"
)

func TestTheLogFollowsHead(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		c := newClone(t, "--object-format="+format)
		c.expect()
		c.commit("Audit payments", "pay.py", audited, "README", "Pays and audits.")
		first := []string{"Audit payments | README | ", "Audit payments | pay.py | pay: audit"}
		c.expect(first...)
		c.commit("Notify", "pay.py", notified)
		c.git("pack-refs", "--all")
		c.expect(append([]string{"Notify | pay.py | pay: notify"}, first...)...)
		c.git("commit", "-q", "--amend", "-m", "Tell the payer")
		c.expect(append([]string{"Tell the payer | pay.py | pay: notify"}, first...)...)

		linked := cloneAt(t, filepath.Join(t.TempDir(), "linked"))
		c.git("worktree", "add", "-q", "-b", "other", linked.top, "HEAD~")
		linked.expect(first...)
		c.git("checkout", "-q", "HEAD~")
		c.expect(first...)
	}
}

func TestRenamesAreFollowedAndMergesLeftOut(t *testing.T) {
	c := newClone(t)
	c.commit("Audit", "pay.py", audited, "gone.py", "def tell():\n    send()\n")
	c.git("checkout", "-qb", "side")
	c.git("rm", "-q", "pay.py", "gone.py")
	c.commit("Move", "billing/cards.py", notified)
	c.git("checkout", "-q", "main")
	c.git("merge", "-q", "--no-ff", "-m", "Merge side", "side")
	c.commit("Take the old name", "pay.py", "def refund():\n    retry()\n")
	c.expect("Take the old name | pay.py | refund: def refund retry", "Move | billing/cards.py | pay: notify", "Audit | billing/cards.py | pay: audit")

	c.Reader = cloneAt(t, filepath.Join(c.top, "billing")).Reader
	c.expect("Move | cards.py | pay: notify", "Audit | cards.py | pay: audit")
}

func TestASweepingCommitOnlyKeepsItsRenames(t *testing.T) {
	c := newClone(t)
	c.commit("Audit", "pay.py", audited)
	c.git("mv", "pay.py", "cards.py")
	for i := range MaxSources {
		c.write(fmt.Sprint("new", i, ".py"), fmt.Sprint("retry(", i, ")\n"))
	}
	c.commit("Reorganise")
	c.expect("Reorganise | cards.py | ", "Audit | cards.py | pay: audit")
}

func TestUncommittedChanges(t *testing.T) {
	c := newClone(t)
	c.write("pay.py", "def pay():\r\n    charge()\r\n")
	c.expect()
	c.write("pay.py", audited, "mail.py", "def tell():\n    send()\n")
	changes := []string{" | mail.py | tell: def tell send", " | pay.py | pay: audit"}
	c.expect(changes...)
	c.git("add", "-A")
	c.expect(changes...)
	c.git("stash", "-q")
	c.expect()
}

func TestOnlyUnseenCommitsAreRead(t *testing.T) {
	c := newClone(t)
	c.commit("Audit", "pay.py", audited)
	blob := c.git("rev-parse", "HEAD~:pay.py")
	c.read()
	// With its first version gone, the commit could not be read again.
	if err := os.Remove(filepath.Join(c.top, ".git", "objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	c.commit("Notify", "pay.py", notified)
	for _, want := range []string{"pay: notify; pay: audit", "pay: audit"} {
		log, err := c.Read(t.Context(), Tree{})
		var sites []Site
		for _, commit := range log.Commits {
			sites = append(sites, commit.Changes[0].Sites...)
		}
		if got := spelled(sites, vocabulary); err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
		c.git("reset", "-q", "--soft", "HEAD~")
	}
}

func TestIncompleteClonesGiveWhatTheyHaveAndFetchNothing(t *testing.T) {
	origin := newClone(t)
	origin.git("config", "uploadpack.allowFilter", "true")
	origin.commit("Audit", "pay.py", audited)
	origin.commit("Notify", "pay.py", notified)
	origin.commit("Tell", "mail.py", "def tell():\n    send()\n")
	const told = "Tell | mail.py | tell: def tell send"
	for option, want := range map[string][]string{
		"--depth=1":          nil,
		"--depth=2":          {told},
		"--filter=blob:none": {told, "Notify | pay.py | ", "Audit | pay.py | "},
		"--filter=tree:0":    nil,
	} {
		c := cloneAt(t, t.TempDir())
		c.git("clone", "-q", option, "file://"+origin.top, ".")
		objects := c.git("count-objects", "-v")
		if c.expect(want...); c.git("count-objects", "-v") != objects {
			t.Errorf("%s: something was fetched", option)
		}
		if strings.HasPrefix(option, "--depth") {
			c.git("fetch", "-q", "--unshallow")
		} else {
			c.git("log", "-p")
		}
		c.expect(told, "Notify | pay.py | pay: notify", "Audit | pay.py | pay: audit")
		c.git("fetch", "-q", "--depth=2")
		c.expect(told)
	}
}

func TestNoHistoryIsNoError(t *testing.T) {
	c := cloneAt(t, t.TempDir())
	c.write("pay.py", audited)
	c.expect()
	c.git("init", "-q")
	c.expect()

	c = newClone(t)
	c.commit("Audit", "pay.py", audited)
	path := os.Getenv("PATH")
	t.Setenv("PATH", "")
	c.expect()
	if log, _ := c.Read(t.Context(), Tree{}); !errors.Is(log.Trouble, exec.ErrNotFound) {
		t.Errorf("the trouble is %v", log.Trouble)
	}
	// That failure must not be kept.
	t.Setenv("PATH", path)
	c.expect("Audit | pay.py | pay: audit")
}

func TestNoConfiguredProgramRuns(t *testing.T) {
	c := newClone(t)
	c.commit("Audit", "pay.py", audited, ".gitattributes", "*.py diff=spy filter=spy\n")
	c.write("pay.py", notified)
	trace, global := filepath.Join(t.TempDir(), "ran"), filepath.Join(t.TempDir(), "gitconfig")
	for _, file := range []string{filepath.Join(c.top, ".git", "config"), global} {
		for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.spy.textconv", "filter.spy.clean", "gpg.program"} {
			c.git("config", "--file", file, key, "touch "+trace)
		}
		// These would change what git prints.
		c.git("config", "--file", file, "log.showSignature", "true")
		c.git("config", "--file", file, "color.ui", "always")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", global)
	t.Setenv("GIT_EXTERNAL_DIFF", "touch "+trace)
	t.Setenv("GIT_TRACE", trace)
	c.expect(" | pay.py | pay: notify", "Audit | .gitattributes | ", "Audit | pay.py | pay: audit")
	if _, err := os.Stat(trace); err == nil {
		t.Error("a configured program ran")
	}
}

func TestTheDepthGoesByTheWorkAndNotByWhatIsStored(t *testing.T) {
	c := newClone(t)
	const size, commits = 400 << 10, 20
	for i := range commits {
		c.commit(fmt.Sprint("Step ", i), "table.py", fmt.Sprint("retry(", i, ")\n", strings.Repeat("#", size)))
		if i == commits/2 {
			c.read()
		}
	}
	if got, want := strings.Count(c.read(), "\n"), leastBudget/(2*size+commitCost)+1; got != want {
		t.Errorf("the log has %d commits, want %d", got, want)
	}
}
