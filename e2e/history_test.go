package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/eval"
)

func (r *repo) commit(message string) {
	r.t.Helper()
	r.git("add", "-A")
	r.git("commit", "-qm", message)
}

// ticketViews are alike, and nothing in their words or in a request's points to the helper that they are to use.
func ticketViews(guarded ...string) (text string) {
	for _, name := range []string{"assign", "close", "merge", "reopen"} {
		text += "def " + name + "(ticket):\n"
		if slices.Contains(guarded, name) {
			text += "    kit.sluice(ticket)\n"
		}
		text += "    ticket.state = '" + name + "'\n\n\n"
	}
	return "import kit\n\n\n" + text
}

func newHelpDesk(t *testing.T) *repo {
	kit := ""
	for _, name := range strings.Fields("anvil bellows chisel dowel easel funnel gimlet hinge jig kiln lathe mallet sluice trowel") {
		kit += "def " + name + "(thing):\n    return thing\n\n\n"
	}
	r := newRepo(t, "-- kit.py --\n"+kit+"-- views.py --\n"+ticketViews())
	r.commitAll()
	return r
}

func mustLeadTheKit(t *testing.T, got *answer.Answer, helper string) {
	t.Helper()
	names := entityNames(got)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "kit.") }); i < 0 || names[i] != helper {
		t.Errorf("%s is not the first helper among %v", helper, names)
	}
}

func why(got *answer.Answer, name string) string {
	if i := slices.Index(entityNames(got), name); i >= 0 {
		return strings.Join(got.Entities[i].Why, "; ")
	}
	return name + " is not offered"
}

func TestASimilarCommitVotesAndIsCited(t *testing.T) {
	r := newHelpDesk(t)
	r.write("views.py", ticketViews("close"))
	r.commit("Throttle abusive customers on closing, password=hunter2hunter2\n\nCo-authored-by: Zaphod Beeblebrox <z@example.com>")
	for i := range 8 {
		r.write("notes.py", fmt.Sprint("def note():\n    return ", i, "\n"))
		r.commit(fmt.Sprint("Bump the note to ", i))
	}
	request := []string{"views.py::reopen", "-r", "Throttle abusive customers on reopening"}
	got := r.context(request...)
	mustLeadTheKit(t, got, "kit.sluice")
	mustContain(t, why(got, "kit.sluice"), "similar commit", "Throttle abusive customers on closing")
	mustContain(t, r.run("status"), "commits: 9, uncommitted files: 0")
	stored, err := os.ReadFile(r.database())
	must(t, err)
	mustContain(t, string(stored), "Throttle abusive")
	for _, private := range []string{"hunter2", "Beeblebrox", "example.com"} {
		if strings.Contains(string(stored)+why(got, "kit.sluice"), private) {
			t.Errorf("%s is stored or shown", private)
		}
	}

	// A blind request must give what it gives with no history at all.
	blind := func(r *repo) string {
		return r.run("context", "views.py::close", "--rewrite", "-r", "Throttle abusive customers", "--format", "json")
	}
	withHistory := blind(r)
	must(t, os.RemoveAll(r.path(".git")))
	if withHistory != blind(r) {
		t.Error("the history changed a blind ranking")
	}
	if reasons := why(r.context(request...), "kit.sluice"); strings.Contains(reasons, "commit") {
		t.Errorf("the history is gone, and the reasons are %s", reasons)
	}
}

func TestUncommittedChangesSayWhatIsBeingWorkedOn(t *testing.T) {
	r := newHelpDesk(t)
	r.write("kit.py", r.read("kit.py")+"def vise(thing):\n    return thing\n")
	got := r.context("views.py::reopen", "-r", "Stop abusive customers")
	mustLeadTheKit(t, got, "kit.vise")
	mustContain(t, why(got, "kit.vise"), "uncommitted")
}

// replayed runs "eval --commits", and returns its table and its scores.
func (r *repo) replayed(args ...string) (table string, scores []eval.Score) {
	r.t.Helper()
	details := r.home + "/scores.jsonl"
	table = r.run(append([]string{"eval", "--commits", "--json", details}, args...)...)
	lines, err := os.ReadFile(details)
	must(r.t, err)
	for line := range strings.Lines(string(lines)) {
		var score eval.Score
		must(r.t, json.Unmarshal([]byte(line), &score))
		score.Milliseconds, score.Project, score.Commit = 0, "", ""
		scores = append(scores, score)
	}
	return table, scores
}

func TestReplayTurnsCommitsIntoTasks(t *testing.T) {
	r := newRepo(t, `
-- base.py --
class Sender:
    def post(self, url): return url
    def retry(self): return 1
-- mail.py --
from base import Sender
class Mail(Sender):
    def send(self):
        return self.post("mail")
-- cart/go.mod --
module cart
-- cart/cart.go --
package cart
func Round(n int) int { return n }
func Total() int { return 1 }
-- web/sum.ts --
export function sum(a: number) { return a }
-- src/Shop.java --
class Shop {
    static int tax() { return 1; }
    int price(int n) { return n; }
    int price(String s) { return 2; }
}
`)
	r.commitAll()
	r.write("text/sms.py", "from base import Sender\ndef helper(): return 2\nclass Sms(Sender):\n    def send(self):\n        return self.post(helper())\n")
	r.commit("Send text messages too")
	r.git("mv", "mail.py", "email.py")
	r.write("email.py", strings.Replace(r.read("email.py"), `"mail")`, `"mail") or self.retry()`, 1))
	r.commit("Retry a failed mail")
	r.write("cart/cart.go", strings.Replace(r.read("cart/cart.go"), "return 1", "return Round(1)", 1))
	r.write("src/Shop.java", strings.Replace(r.read("src/Shop.java"), "return 2", "return tax()", 1))
	r.write("web/sum.test.ts", "import { sum } from './sum'\ndescribe('sum', () => {\n  it('adds', () => {\n    sum(1)\n  })\n})\n")
	r.commit("Round, tax and test the totals")
	r.write("base.py", r.read("base.py")+"# Only a comment.\n")
	r.commit("Explain the base class")
	r.write("base.py", "this is uncommitted, and not even Python")

	before := contents(t, r.dir)
	table, scores := r.replayed()
	if !maps.Equal(before, contents(t, r.dir)) {
		t.Error("the replay changed the work tree or its .git")
	}
	var tasks []string
	for _, score := range scores {
		if tasks = append(tasks, fmt.Sprint(score.Form, " ", score.Target, " ", score.Dependencies[0].Name)); score.Recall(15) != 1 {
			t.Errorf("%s found only %v of %v", score.Target, score.Entities, score.Dependencies)
		}
	}
	slices.Sort(tasks)
	if want := []string{
		"edit cart/cart.go::Total cart.Round", "edit mail.py::Mail.send base.Sender.retry", "edit src/Shop.java:4 Shop.tax",
		"new function text/sms.py::Sms.send base.Sender.post", `new test web/sum.test.ts::describe("sum").it("adds") web/sum.sum`,
	}; !slices.Equal(tasks, want) {
		t.Errorf("the tasks are\n%s\nwant\n%s", strings.Join(tasks, "\n"), strings.Join(want, "\n"))
	}
	mustContain(t, table, "Replayed 3 commits. Targets refused: 0.")

	// Once the rest of its commit is written, a function can use what that added.
	_, scores = r.replayed("--stage", "stub")
	if i := slices.IndexFunc(scores, func(s eval.Score) bool { return s.Task == "Sms.send" }); len(scores[i].Dependencies) != 2 {
		t.Errorf("the stub's answer is %v", scores[i].Dependencies)
	}
}

// Two histories share a parent and a message, and differ in all that the commit and its successors do.
func TestNothingOfACommitOrOfLaterOnesLeaks(t *testing.T) {
	var rankings []string
	for _, helper := range []string{"sluice", "kiln"} {
		r := newHelpDesk(t)
		r.write("views.py", ticketViews("merge"))
		r.commit("Guard the merging of tickets")
		extra := "def escalate(ticket):\n    kit." + helper + "(ticket)\n"
		r.write("views.py", strings.Replace(ticketViews("merge"), "    ticket.state = 'close'", "    kit."+helper+"(ticket)", 1)+extra)
		r.write("kit.py", r.read("kit.py")+"def throttle_"+helper+"():\n    return 1\n")
		r.commit("Throttle abusive customers everywhere")
		r.write("later.py", "import kit\ndef throttle_abusive_customers():\n    kit."+helper+"(1)\n")
		r.commit("Throttle abusive customers everywhere with " + helper)

		_, scores := r.replayed()
		ranking := ""
		for _, score := range scores {
			if score.Task == "close" || score.Task == "escalate" {
				ranking += fmt.Sprintln(score.Task, score.Entities)
				for _, chance := range score.Chances {
					ranking += fmt.Sprint(chance.Score, " ")
				}
			}
		}
		mustContain(t, ranking, "close [", "escalate [")
		rankings = append(rankings, ranking)
	}
	if rankings[0] != rankings[1] {
		t.Errorf("the rankings differ:\n%s\n\n%s", rankings[0], rankings[1])
	}
}

func TestReplayRefusesWhatItCannotDo(t *testing.T) {
	r := newShop(t)
	refuses := func(code int, want string, args ...string) {
		t.Helper()
		if out := r.try(append([]string{"eval"}, args...)...); out.code != code || !strings.Contains(out.stderr, want) {
			t.Errorf("%v: exit %d, %s", args, out.code, out.stderr)
		}
	}
	refuses(2, "has no commits to replay", "--commits")
	r.commitAll()
	refuses(1, "there was no task to run", "--commits")
	refuses(2, "--form doesn't go with --commits", "--commits", "--form", "name")
	refuses(2, "--max-commits needs --commits", "--max-commits", "3")
	refuses(2, "--max-commits must be from 1", "--commits", "--max-commits", "0")
}
