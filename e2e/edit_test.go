package e2e

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
)

const (
	// payTarget has a real body and a docstring.
	payTarget      = "shop/checkout.py::Checkout.pay"
	payRequirement = "Also email the customer a receipt."
)

func TestModes(t *testing.T) {
	r := newShop(t)
	for args, want := range map[string]answer.Mode{
		"-r x":                         answer.New,
		shopTarget + " -r x":           answer.New,
		"tests/test_new.py::test -r x": answer.Test,
		payTarget + " -r x":            answer.Edit,
		payTarget + " -r x --rewrite":  answer.Rewrite,
		payTarget:                      answer.Rewrite,
	} {
		if got := r.context(strings.Fields(args)...).Mode; got != want {
			t.Errorf("%s has the mode %q, want %q", args, got, want)
		}
	}
}

func TestMCPEditsAndRewrites(t *testing.T) {
	r := newShop(t)
	c := connectMCP(r, mcpSetup{})
	edit, rewrite := r.run("context", payTarget, "-r", payRequirement), r.run("context", payTarget, "-r", payRequirement, "--rewrite")
	for isRewrite, want := range map[bool]string{false: edit, true: rewrite} {
		got := c.call("find_dependencies", toolArgs{"requirement": payRequirement, "target": payTarget, "rewrite": isRewrite})
		if got != want || edit == rewrite {
			t.Errorf("with rewrite=%v it gave:\n%s\nwant:\n%s", isRewrite, got, want)
		}
	}
}

const tickets = `-- views.py --
from auth import login_required
from log import audit


class View:
    def close(self, ticket):
        """Close a ticket in some way."""
        raise NotImplementedError


class Tickets(View):
    @login_required
    def close(self, ticket):
        """Close it.

        A locked ticket stays open.
        """
        password = "x9Lq2mZ7vB4nK8sT1wYe"
        if ticket.locked:
            raise PermissionError("locked")
        audit("closed")

    def close_all(self, tickets):
        for ticket in tickets:
            self.close(ticket)


class Urgent(Tickets):
    def close(self, ticket): print("now")
-- auth.py --
def login_required(f): return f
-- log.py --
def audit(event, level=1): print(event)
def audit_reason(reason): print(reason)
-- jobs.py --
from views import Tickets, View

def sweep(view: Tickets, door):
    door.close()
    view.close(
        oldest())
    # The end.

def shut(view: View): view.close(None)
-- tests/test_views.py --
from views import Tickets

def test_close():
    assert Tickets().close(1) is None
`

const closeTarget, closeRequirement = "views.py::Tickets.close", "Also audit an optional reason."

func TestAnEditShowsTheCodeAndWhatItTouches(t *testing.T) {
	r := newRepo(t, tickets)
	r.write("jobs.py", strings.Replace(r.read("jobs.py"), "    # The end", strings.Repeat("    print(1)\n", 400)+"    # The end", 1))
	got := r.context(closeTarget, "-r", closeRequirement, "--budget", "1200")
	mustContain(t, got.Context, "Change the existing `Tickets.close`",
		"    @login_required\n    def close(self, ticket):\n        \"\"\"Close it.\n\n        A locked ticket stays open.\n",
		`password = "<hidden>"`, "def audit(event, level=1)", "# The target overrides this:", "# Overrides the target:",
		"- `sweep` at `jobs.py:5`: `view.close(oldest())`\n", "- `shut` at `jobs.py:409` through View.close", "- `test_close` at `tests/test_views.py:4`")
	if strings.Count(got.Context, "if ticket.locked:") != 1 || strings.Contains(got.Context, "x9Lq2mZ7") {
		t.Errorf("the body must be there once, without its secret:\n%s", got.Context)
	}
	mustOffer(t, got, "log.audit_reason")
	if slices.Contains(entityNames(got), "log.audit") {
		t.Error("what the body uses already is offered")
	}

	open := r.run("context", closeTarget, "-r", closeRequirement, "--file-is-open")
	mustContain(t, open, "`views.py:13`", "- `Tickets.close_all` at `views.py:25`\n", "def audit(event, level=1)")
	mustOmit(t, open, "ticket.locked", "@login_required", "self.close(ticket)")
	mustContain(t, r.run("context", closeTarget, "-r", closeRequirement, "--format", "list"),
		"when changing Tickets.close", "Uses already (2):", "Used by (3):", "  sweep  jobs.py:3\n", "Tests (1):")
	mustContain(t, r.run("context", closeTarget, "-r", closeRequirement, "--format", "mermaid"), `users2["Tickets.close_all"]`, "tests -->|test| target")
}

func TestAnEditsListsAreThoseOfShow(t *testing.T) {
	r := newRepo(t, tickets)
	// The prompt stops at the nearest callers, and JSON must not.
	for i := range 40 {
		r.write(fmt.Sprintf("more/job%d.py", i), "from views import Tickets\ndef run(): Tickets().close(1)\n")
	}
	fields := func(args ...string) (decoded map[string]any) {
		must(t, json.Unmarshal([]byte(r.run(append(args, "--format", "json")...)), &decoded))
		return decoded
	}
	for _, target := range []string{closeTarget, "log.py::audit_reason"} {
		edit, shown := fields("context", target, "-r", closeRequirement), fields("show", target)
		for _, list := range []string{"uses", "used_by", "tests"} {
			if edit[list] == nil || !reflect.DeepEqual(edit[list], shown[list]) {
				t.Errorf("%s of %s is %v, and show gives %v", list, target, edit[list], shown[list])
			}
		}
	}
	mustContain(t, r.run("context", closeTarget, "-r", closeRequirement), "- and maybe others\n")
	if blind := fields("context", closeTarget, "-r", closeRequirement, "--rewrite"); blind["uses"] != nil {
		t.Errorf("a rewrite betrays that the body uses %v", blind["uses"])
	}
}

func TestCallersOfTheBaseAreFoundAmongManyNamesakes(t *testing.T) {
	r := newRepo(t, tickets)
	for i := range 40 {
		r.write(fmt.Sprintf("door%d.py", i), "def leave(path): open(path).close()\n")
	}
	mustContain(t, r.run("context", closeTarget, "-r", closeRequirement), "- `shut` at")
}

func TestANearMissIsNotedInEveryFormat(t *testing.T) {
	r := newShop(t)
	const target, note = "shop/checkout.py::Chekout.refund", "Chekout.refund is taken as new"
	for _, format := range []string{"list", "markdown", "mermaid"} {
		mustContain(t, r.run("context", target, "-r", refundRequirement, "--format", format), note)
	}
	mustContain(t, r.try("context", target, "-r", refundRequirement, "--budget", "50").stderr, note)
	mustContain(t, strings.Join(r.context(target, "-r", refundRequirement).Notes, ""), note)
	mustContain(t, r.run("view", target, "-r", refundRequirement, "-o", "-"), note)
	mustContain(t, connectMCP(r, mcpSetup{}).call("find_dependencies", toolArgs{"target": target, "requirement": refundRequirement}), note)
	mustContain(t, r.run("context", shopTarget, "--format", "json"), `"notes": [],`)
}
