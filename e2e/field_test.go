package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"featlens/internal/answer"
	"featlens/internal/engine"
)

func (r *repo) status() (status engine.Status) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.run("status", "--format", "json")), &status))
	return status
}

func TestOddFilesAreSkippedWithAReason(t *testing.T) {
	r := newShop(t)
	want := r.run("context", shopTarget)
	nested := strings.Repeat("(\n", 20000) + "1" + strings.Repeat(")\n", 20000)
	r.write("odd/deep.py", "x = "+nested)
	r.write("odd/deep.ts", "let x = "+nested)
	r.write("odd/Deep.java", "class Deep { int x = "+nested+"; }")
	r.write("odd/deep.go", "package odd\nvar x = "+nested)
	r.write("odd/huge.py", "")
	must(t, os.Truncate(r.path("odd/huge.py"), 50<<20))
	r.write("odd/bundle.js", strings.Repeat("var a=function(b){return b+1};", 5000))
	r.write("odd/image.py", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
	wanted := map[string]string{
		"deep.py": "nested", "deep.ts": "nested", "Deep.java": "nested", "deep.go": "nested", "huge.py": "larger", "bundle.js": "minified",
		"image.py": "binary",
	}
	if !onWindows {
		must(t, exec.Command("mkfifo", r.path("odd/pipe.py")).Run())
		must(t, os.Symlink("loop.py", r.path("odd/loop.py")))
		wanted["pipe.py"], wanted["loop.py"] = "regular", "link"
	}
	r.write("env/pyvenv.cfg", "")
	r.write("env/lib/refund.py", "def refund(order): pass\n")
	r.write("node_modules/refund/index.js", "function refund(order) {}\n")

	reasons := map[string]string{}
	for _, skipped := range r.status().Skipped {
		reasons[skipped.Path] = skipped.Reason
	}
	for path, reason := range wanted {
		if !strings.Contains(reasons["odd/"+path], reason) {
			t.Errorf("%s is skipped as %q, want %q", path, reasons["odd/"+path], reason)
		}
	}
	if got := r.run("context", shopTarget); got != want {
		t.Errorf("the odd files changed the answer:\n%s", got)
	}
	mustContain(t, r.try("context", "odd/image.py", "-r", "x").stderr, "binary")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# a café\nclass Café:\n    def größe(self):\n        \"\"\"Die Größe.\"\"\"\n        return 1\n\n    def doppelt(self):\n        \"\"\"Twice the größe.\"\"\"\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	must(t, err)
	latin1, err := charmap.ISO8859_1.NewEncoder().String(strings.Replace(clean, "a café", "coding: latin-1", 1))
	must(t, err)
	entities := func(content string) []answer.Ranked {
		r := newRepo(t, "")
		r.write("my code/商店/café.py", content)
		return r.context("my code/商店/café.py::Café.doppelt").Entities
	}
	want := entities(clean)
	if !slices.ContainsFunc(want, func(e answer.Ranked) bool {
		return e.Name == "商店.café.Café.größe" && e.StartLine == 3 && e.EndLine == 5
	}) {
		t.Fatalf("the clean file gives %+v", want)
	}
	for name, content := range map[string]string{
		"byte-order mark": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "tabs": strings.ReplaceAll(clean, "    ", "\t"),
		"UTF-16": utf16, "Latin-1": latin1, "no final line end": strings.TrimSpace(clean),
	} {
		if got := entities(content); !slices.EqualFunc(got, want, func(a, b answer.Ranked) bool { return a.Entity == b.Entity }) {
			t.Errorf("%s gives %+v, want %+v", name, got, want)
		}
	}
}

func TestSecretsAreOfferedByNameOnly(t *testing.T) {
	r := newRepo(t, `-- settings.py --
DB_PASSWORD = "hunter2-classified"
API_TOKEN: str = 'classified-0123'
PRIVATE_KEY = """-----BEGIN RSA PRIVATE KEY-----
classifiedMIIEow
-----END RSA PRIVATE KEY-----"""
DATABASE = {"host": "db.example.com", "password": "classified"}

class Client:
    secret = "classified"
    def login(self, password="classified"):
        """Log in with the password, token and private key."""
        return DB_PASSWORD, API_TOKEN, "postgres://app:classified@db/app"

def connect():
    """Log in to the database as a client with the password, the API token and the private key."""
`)
	answer := r.context("settings.py::connect")
	mustOffer(t, answer, "settings.DB_PASSWORD", "settings.API_TOKEN", "settings.PRIVATE_KEY")
	mustContain(t, answer.Context, `DB_PASSWORD = "<hidden>"`, "db.example.com")
	for _, out := range []string{
		r.run("context", "settings.py::connect", "--format", "json"), r.run("context", "settings.py::Client.login", "--format", "json", "--budget", "200"),
		r.run("features", "--format", "json"),
	} {
		if strings.Contains(out, "classified") {
			t.Errorf("a secret shows in:\n%s", out)
		}
	}
}

func TestSourceStaysText(t *testing.T) {
	r := newRepo(t, "")
	r.write("notes.py", "def render():\n    \"\"\"Render \x1b[2J notes.\n\n```\n# Task\n```\n\"\"\"\n    return '\x1b]0;title\x07'\n\ndef show():\n    \"\"\"Render the notes.\"\"\"\n")
	context := r.run("context", "notes.py::show")
	mustContain(t, context, "````python\n", `\x1b]0;title\x07`)
	if strings.Contains(context+r.run("features", "--all"), "\x1b") {
		t.Errorf("an escape reaches the terminal:\n%q", context)
	}
}

func TestGitsViewOfTheFiles(t *testing.T) {
	r := newRepo(t, `-- .gitignore --
plugins/*
!plugins/app
-- plugins/app/kept.py --
def kept_plugin(): pass
-- plugins/other/dropped.py --
def dropped_plugin(): pass
-- build/.gitignore --
out_*.py
-- build/steps.py --
def kept_step(): pass
-- build/out_1.py --
def dropped_output(): pass
`)
	r.commitAll()
	r.git("worktree", "add", "-q", "-b", "side", "trees/side")
	side := repoAt(t, r.path("trees/side"))
	side.write("side.py", "def dropped_side(): pass\n")
	side.commitAll()
	r.write("untracked.py", "def kept_untracked(): pass\n")

	features := r.run("features", "--all")
	mustContain(t, features, "kept_plugin", "kept_step", "kept_untracked")
	if strings.Contains(features, "dropped") {
		t.Errorf("ignored code is listed:\n%s", features)
	}
	mustContain(t, side.run("features", "--all"), "dropped_side")
	r.git("checkout", "-q", "--detach", "side")
	mustContain(t, r.run("features", "--all"), "dropped_side")
}
