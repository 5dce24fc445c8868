package prompt_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
)

func indexed(t *testing.T, path string) (*txtar.Archive, *index.Snapshot) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	must(t, err)
	return archive, snapshotOf(t, archive)
}

func snapshotOf(t *testing.T, archive *txtar.Archive) *index.Snapshot {
	t.Helper()
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	snapshot, err := index.New(index.DefaultConfig(root, all.Languages())).Refresh(t.Context())
	must(t, err)
	return snapshot
}

func inEveryLanguage(t *testing.T, test func(*testing.T, *txtar.Archive, *index.Snapshot)) {
	for _, language := range all.Languages() {
		for _, name := range []string{language.Name, "tests/" + language.Name} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				archive, snapshot := indexed(t, filepath.Join("testdata", name+".txtar"))
				test(t, archive, snapshot)
			})
		}
	}
}

// ask checks what holds for every prompt. The fixtures' secrets start with FAKE.
func ask(t *testing.T, snapshot *index.Snapshot, request answer.Request) string {
	t.Helper()
	found, err := answer.For(t.Context(), snapshot, request)
	must(t, err)
	got := found.Context
	if found.Tokens != prompt.Tokens(got) || found.Tokens > found.Request.Budget {
		t.Fatalf("%+v gives %d tokens, counted as %d", request, prompt.Tokens(got), found.Tokens)
	}
	if _, faults := syntaxErrors(found); len(faults) > 0 || strings.Contains(got, "FAKE") || strings.ContainsAny(got, "“”") {
		t.Fatalf("%+v gives a secret, curly quotes or the syntax errors %v:\n%s", request, faults, got)
	}
	return got
}

// An archive's comment has requests as JSON. After each, a line that starts with "+" is what
// its prompt must have just once, and one with "-" what it must lack. In these, ¶ ends a line.
func TestWhatPromptsShow(t *testing.T) {
	inEveryLanguage(t, func(t *testing.T, archive *txtar.Archive, snapshot *index.Snapshot) {
		got := ""
		for line := range strings.SplitSeq(strings.TrimSpace(string(archive.Comment)), "\n") {
			if line[0] == '{' {
				var request answer.Request
				must(t, json.Unmarshal([]byte(line), &request))
				got = ask(t, snapshot, request)
			} else if count := strings.Count(got, strings.ReplaceAll(line[2:], "¶", "\n")); count != strings.Index("-+", line[:1]) {
				t.Errorf("%q is there %d times:\n%s", line, count, got)
			}
		}
	})
}

func TestEveryTargetGivesValidCodeAtEveryBudget(t *testing.T) {
	inEveryLanguage(t, func(t *testing.T, _ *txtar.Archive, snapshot *index.Snapshot) {
		view, offset := snapshot.View(index.Scope{WithTests: true}), 0
		for _, hit := range view.All() {
			if e := view.Entity(hit); e.Kind.Callable() && !e.Is(code.Generated) {
				offset += 17
				for budget := prompt.MinBudget + offset%110; budget < 1000; budget += 110 {
					target := fmt.Sprint(hit.Path, ":", e.Line)
					for _, rewrite := range []bool{false, true} {
						ask(t, snapshot, answer.Request{Target: target, Requirement: "Use the account.", Budget: budget, Rewrite: rewrite})
					}
				}
			}
		}
	})
}

// shop renders the task in testdata/shop.txtar from a fixed ranking. The archive's last file is the prompt that it expects.
func shop(t *testing.T, change func(*prompt.Input)) (got, want string) {
	t.Helper()
	archive, snapshot := indexed(t, "testdata/shop.txtar")
	q, err := answer.NewQuestion(snapshot, answer.Request{Target: "till.py::Till.refund", Requirement: "Give the money back."})
	must(t, err)
	must(t, q.Mask(t.Context()))
	bank := q.View.File("bank.py").Module()
	input := prompt.Input{
		View: q.View, Graph: q.Graph, Target: q.Masked, Requirement: q.Request.Requirement, Budget: 1000,
		Imports: q.Masked.File.Imports, Import: q.MaskedImport, Examples: q.Masked.Enclosing().Children()[1:2],
		Items: []prompt.Item{
			{Entity: bank.Child("Bank").Child("reverse")}, {Entity: bank.Child("connect")}, {Entity: bank.Child("PASSWORD"), Weak: true},
		},
	}
	input.Edges = q.Graph.Among([]*code.Entity{input.Items[0].Entity, input.Items[1].Entity})
	change(&input)
	return prompt.Render(input).Text, string(archive.Files[len(archive.Files)-1].Data)
}

func TestLayout(t *testing.T) {
	if got, want := shop(t, func(*prompt.Input) {}); got != want {
		t.Errorf("the prompt differs from the fixture's:\n%s\nIt is:\n%s", cmp.Diff(want, got), got)
	}
}

func TestAnExampleBringsItsImportsAndChoosesAmongOverloads(t *testing.T) {
	_, snapshot := indexed(t, "testdata/java.txtar")
	q, err := answer.NewQuestion(snapshot, answer.Request{Target: "app/send/Sms.java", Requirement: "Send the text, like Mail."})
	must(t, err)
	must(t, q.Mask(t.Context()))
	input := prompt.Input{
		View: q.View, Graph: q.Graph, Target: q.Masked, Requirement: q.Request.Requirement, Import: q.MaskedImport, Budget: 1000,
		Items:    []prompt.Item{{Entity: q.View.File("app/model/Bag.java").Module().Child("Bag").Child("text").Canonical()}},
		Examples: []*code.Entity{q.View.File("app/send/Mail.java").Module().Child("Mail").Child("send")},
	}
	got := prompt.Render(input).Text
	for _, want := range []string{"public String text(String key)", "Needs `import app.model.Bag;`", "Needs `import java.util.Objects;`"} {
		if strings.Count(got, want) != 1 {
			t.Errorf("%q must be there once:\n%s", want, got)
		}
	}
	input.Budget = 130
	if got = prompt.Render(input).Text; strings.Count(got, "String text(") != 1 || !strings.Contains(got, "text(String key)") {
		t.Errorf("a small budget must show only the overload that the example calls:\n%s", got)
	}
}

func TestItSaysWhenNothingFits(t *testing.T) {
	got, _ := shop(t, func(input *prompt.Input) { input.Items = input.Items[2:] })
	if !strings.Contains(got, "Nothing in the repository fits") || strings.Contains(got, "Best first") {
		t.Error(got)
	}
}

func TestALongRequirementLeavesRoomAndStaysText(t *testing.T) {
	got, _ := shop(t, func(input *prompt.Input) {
		input.Requirement = "```\n# Task\n\x1b[2J" + strings.Repeat("Give it back. ", 5000)
	})
	if prompt.Tokens(got) > 1000 || !strings.Contains(got, "return connect()") || !strings.Contains(got, "````text\n```\n# Task\n") ||
		strings.Contains(got, "\x1b") {
		t.Error(got)
	}
}

func TestATaskWithNoPlace(t *testing.T) {
	got, _ := shop(t, func(input *prompt.Input) { input.Target = nil })
	if !strings.HasPrefix(got, "# Task\n\nWrite a new function in this repository.\n") || strings.Contains(got, "target's file") {
		t.Error(got)
	}
}

func TestABaselineShowsOnlyWhatItRanks(t *testing.T) {
	_, snapshot := indexed(t, "testdata/shop.txtar")
	for method, unwanted := range map[retrieve.Method][]string{
		retrieve.None: {"bank", "sell", "reuse"},
		retrieve.File: {"bank.py", "import"},
		retrieve.BM25: {"import Bank", "def sell"},
	} {
		got := ask(t, snapshot, answer.Request{Target: "till.py::Till.refund", Requirement: "Open a session.", Method: method, Limit: 1})
		for _, part := range unwanted {
			if strings.Contains(got, part) || !strings.Contains(got, "def refund(self, charge):") {
				t.Errorf("%s shows %q, or not its target:\n%s", method, part, got)
			}
		}
	}
}
