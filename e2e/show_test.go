package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/answer"
)

// shown runs "featlens show" and returns one of its lists as names, without their folders.
func (r *repo) shown(name, list string) []string {
	r.t.Helper()
	var fields map[string]json.RawMessage
	var entities []answer.Entity
	if err := json.Unmarshal([]byte(r.run("show", name, "--format", "json")), &fields); err != nil {
		r.t.Fatal(err)
	}
	if err := json.Unmarshal(fields[list], &entities); err != nil || entities == nil {
		r.t.Fatalf("%s of %s is %s: %v", list, name, fields[list], err)
	}
	var names []string
	for _, e := range entities {
		names = append(names, e.Name[strings.LastIndexByte(e.Name, '/')+1:])
	}
	return names
}

// Each line at the head of an archive gives a name, one of its lists, and all that the list holds.
func TestShowFollowsOverridesAndRenames(t *testing.T) {
	archives, _ := filepath.Glob("testdata/show/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			r := newRepo(t, string(content))
			for line := range strings.Lines(string(txtar.Parse(content).Comment)) {
				want := strings.Fields(line)
				if got := r.shown(want[0], want[1]); !slices.Equal(got, want[2:]) {
					t.Errorf("%s of %s: got %v, want %v", want[1], want[0], got, want[2:])
				}
			}
		})
	}
}

func TestShowOnTheCommandLine(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	var fields map[string]any
	if err := json.Unmarshal([]byte(r.run("show", "send_mail", "--format", "json")), &fields); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(slices.Sorted(maps.Keys(fields))); got != "[entity overridden_by overrides source tests used_by uses]" {
		t.Errorf("the fields are %s", got)
	}
	if got, want := r.run("show", "send_mail"), connectMCP(r, mcpSetup{}).call("show_entity", toolArgs{"name": "send_mail"}); got != want {
		t.Errorf("show prints\n%s\nand show_entity\n%s", got, want)
	}
	mustContain(t, r.try("show", "__init__", "--format", "json").stderr, "fits", "path:line", "shop/")
	mustContain(t, r.run("__complete", "show", "shop/checkout.py::Checkout.p"), "Checkout.pay")
	for name, hint := range map[string]string{"Chekout.ship": "Checkout.ship", "zzz": "nothing is called", "send_mial": "send_mail"} {
		if out := r.try("show", name); out.code != 2 || out.stdout != "" || !strings.Contains(out.stderr, hint) {
			t.Errorf("show %s: %+v", name, out)
		}
	}
	r.write("keys.py", "def connect():\n    password = \"x9Lq2mZ7vB4nK8sT1wYe\"  # ``` \x1b[2J\n")
	for _, format := range []string{"markdown", "json"} {
		mustOmit(t, r.run("show", "keys.connect", "--format", format), "x9Lq2mZ7", "\x1b", `\u001b`)
	}
}

func TestThePromptShowsACallerOfTheTargetsBase(t *testing.T) {
	t.Parallel()
	for language, c := range map[string]struct{ target, note, call string }{
		"go":         {"disk/disk.go::Logged.Push", "through Queue.Push", "q.Push(nil, nil)"},
		"java":       {"p/Console.java:4", "through Sink.put", `sink.put(1, "a")`},
		"python":     {"kinds.py::Tile.area", "through Shape.area", "return shape.area()"},
		"typescript": {"smtp.ts::Retrying.send", "through Mailer.send", "mailer.send('a')"},
	} {
		archive, err := os.ReadFile("testdata/show/" + language + ".txtar")
		must(t, err)
		mustContain(t, newRepo(t, string(archive)).run("context", c.target, "--rewrite", "-r", "Do it."), "Calls the target "+c.note, c.call)
	}
}
