package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

// holdOpen keeps a file open, as an editor or a virus scanner may, and lets others do only what is shared.
func (r *repo) holdOpen(path string, shared uint32) (release func()) {
	r.t.Helper()
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, shared, nil, windows.OPEN_EXISTING, 0, 0)
	must(r.t, err)
	file := os.NewFile(uintptr(handle), path)
	release = func() { _ = file.Close() }
	r.t.Cleanup(release)
	return release
}

const readAndWrite = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE

func TestAPathMayHaveEitherSeparatorAndAnyCase(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	r.commitAll()
	want := r.run("context", shopTarget)
	for _, file := range []string{
		`shop\checkout.py`, `.\shop\checkout.py`, `SHOP\Checkout.PY`, r.path(checkoutFile), strings.ToLower(r.path(checkoutFile)),
		filepath.ToSlash(r.path(checkoutFile)), r.path(checkoutFile)[len("C:"):],
	} {
		for _, place := range []string{"::Checkout.refund", ":35"} {
			if out := r.try("context", file+place); out.stdout != want {
				t.Errorf("%s gives another answer: %s", file+place, out.stderr)
			}
		}
	}
	if r.run("context", "--repo", strings.ToUpper(r.dir)+`\`, shopTarget) != want {
		t.Error("a root in capitals gives another answer")
	}
	// Every spelling has used the same index.
	r.database()

	r.write(checkoutFile, strings.Replace(r.read(checkoutFile), refundStub, "        pay_back(order)\n", 1))
	mustContain(t, r.run("review", `Shop\CHECKOUT.py`), "shop/checkout.py:", "pay_back")
	mustContain(t, r.told("claude", claudeWrites("1", strings.ReplaceAll(strings.ToLower(r.dir)+`\SHOP\Checkout.py`, `\`, `\\`))), "pay_back")
}

func TestAWriteAndItsUndoAgreeOnAPathsCase(t *testing.T) {
	t.Parallel()
	r, _ := newDoubler(t)
	names := r.fileNames(t)
	r.writeF("A.py").mustFail(t, 0)
	r.mustHold("a.py", doublingF)
	mustContain(t, r.run("undo", "--repo", strings.ToUpper(r.dir)), "Restored a.py")
	r.mustHaveOnly(t, names)
}

func TestAFileThatAnotherProgramHoldsOpen(t *testing.T) {
	t.Parallel()
	r, server := newDoubler(t)
	names := r.fileNames(t)
	release := r.holdOpen(r.path("a.py"), windows.FILE_SHARE_READ)
	r.writeF("a.py").mustFail(t, 1, "another program")
	mustAsk(t, server, 0)
	release()

	r.holdOpen(r.path("a.py"), readAndWrite)
	r.writeF("a.py").mustFail(t, 0)
	r.mustHold("a.py", doublingF)
	r.run("undo")
	r.mustHold("a.py", stubOfF)
	r.mustHaveOnly(t, names)
}

func TestSetupChangesNothingIfOneFileIsHeldOpen(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "-- .mcp.json --\n{}\n")
	names := r.fileNames(t)
	release := r.holdOpen(r.path(".mcp.json"), readAndWrite)
	r.try("setup", "claude").mustFail(t, 1, ".mcp.json", "open")
	r.mustHaveOnly(t, names)
	release()
	r.run("setup", "claude")
}

func TestADamagedIndexThatIsHeldOpenStopsNoAnswer(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	want := r.run("context", shopTarget)
	must(t, os.WriteFile(r.database(), []byte(strings.Repeat("garbage ", 1000)), 0o600))
	release := r.holdOpen(r.database(), readAndWrite)
	if out := r.try("context", shopTarget); out.stdout != want {
		t.Errorf("while it is held: %s", out.stderr)
	}
	release()
	r.run("index")
	if out := r.try("context", shopTarget); out.stdout != want || out.stderr != "" {
		t.Errorf("once it is free: %s", out.stderr)
	}
}

func TestTheTestIsALineForCmd(t *testing.T) {
	t.Parallel()
	r, _ := newDoubler(t)
	r.env = append(r.env, "WANTED=return 2")
	r.writeF("a.py", "--test", act("expect", "a.py", "%WANTED%")+` && echo "a & b"> "my log.txt"`).mustFail(t, 0)
	r.mustHold("my log.txt", "\"a & b\"\r\n")
}

// Git for Windows keeps the user's files in HOME, if that is set, and not in the profile.
func TestGitsIgnoreFileIsFoundWhereGitLooks(t *testing.T) {
	t.Parallel()
	r, home := newShop(t), newRepo(t, "-- .config/git/ignore --\nreports.py\n")
	r.git("init", "-q")
	mustContain(t, r.run("features", "--all"), "reports.py")
	r.env = []string{"HOME=" + home.dir}
	mustOmit(t, r.run("features", "--all"), "reports.py")
}
