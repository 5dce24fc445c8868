package prompt

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang/all"
)

// shop returns the task in testdata/shop.txtar, and the prompt that the archive expects for it.
func shop(t *testing.T) (Input, string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	files, _ := txtar.FS(archive)
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	snapshot, err := index.New(index.DefaultConfig(root, all.Languages())).Refresh(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	view, named := snapshot.View(index.Scope{}), map[string]*code.Entity{}
	for _, hit := range view.All() {
		named[view.Entity(hit).LocalName()] = view.Entity(hit)
	}
	input := Input{
		View: view, Graph: graph.New(view), Target: named["Till.refund"], Requirement: "Give the money back.", Budget: 4000,
		Examples: []*code.Entity{named["Till.sell"]},
	}
	var picks []*code.Entity
	for _, name := range []string{"Bank.reverse", "Till.bank", "Bank", "connect", "PASSWORD"} {
		picks, input.Items = append(picks, named[name]), append(input.Items, Item{Entity: named[name]})
	}
	input.Items[3].Import, input.Edges = "from bank import connect", input.Graph.Among(picks)
	return input, string(archive.Files[len(archive.Files)-1].Data)
}

func TestLayout(t *testing.T) {
	input, want := shop(t)
	if got, _ := Render(input); got != want {
		t.Errorf("the prompt differs from the fixture's:\n%s\nIt is:\n%s", cmp.Diff(want, got), got)
	}
}

func TestEveryBudgetIsKeptAndSpentInOrderOfWorth(t *testing.T) {
	input, whole := shop(t)
	// Each part must first appear at no smaller a budget than the one before it.
	parts := []string{"Write `Till.refund`", "def reverse(self, charge)", "return connect()", "self.bank.charge(price)"}
	shown := 0
	for input.Budget = MinBudget; input.Budget <= Tokens(whole)+20; input.Budget++ {
		got, tokens := Render(input)
		if tokens != Tokens(got) || tokens > input.Budget || strings.Count(got, "```")%2 != 0 {
			t.Fatalf("a budget of %d gives %d tokens, counted as %d, or an open fence:\n%s", input.Budget, Tokens(got), tokens, got)
		}
		for shown < len(parts) && strings.Contains(got, parts[shown]) {
			shown++
		}
		for _, later := range parts[min(shown+1, len(parts)):] {
			if strings.Contains(got, later) {
				t.Fatalf("a budget of %d shows %q before %q", input.Budget, later, parts[shown])
			}
		}
	}
	if shown < len(parts) {
		t.Errorf("no budget shows %q", parts[shown])
	}
}

func TestALongRequirementLeavesRoomAndStaysText(t *testing.T) {
	input, _ := shop(t)
	input.Budget, input.Requirement = 600, "```\n# Task\n\x1b[2J"+strings.Repeat("Give it back. ", 5000)
	got, tokens := Render(input)
	if tokens > input.Budget || !strings.Contains(got, "return connect()") || !strings.Contains(got, "````text\n```\n# Task\n") ||
		strings.Contains(got, "\x1b") {
		t.Errorf("%d tokens:\n%s", tokens, got)
	}
}

func TestATaskWithNoPlace(t *testing.T) {
	input, _ := shop(t)
	input.Target = nil
	got, _ := Render(input)
	if !strings.HasPrefix(got, "# Task\n\nWrite a new function in this repository.\n") || strings.Contains(got, "target's file") {
		t.Error(got)
	}
}

func TestQuoting(t *testing.T) {
	for got, want := range map[string]string{
		Inline("a_b"):            "`a_b`",
		Inline("a`b\n"):          "`` a`b\\n ``",
		Fenced("go", "x\n\n"):    "```go\nx\n```\n",
		Fenced("", "s = '````'"): "`````\ns = '````'\n`````\n",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFit(t *testing.T) {
	for _, unit := range []string{"word ", "漢字", "🙂", "x"} {
		whole := strings.Repeat(unit, 300)
		for _, budget := range []int{-1, 0, 1, 2, 7, 30} {
			got := Fit(whole, budget)
			kept, isCut := strings.CutSuffix(got, "…")
			if Tokens(got) > max(budget, 0) || !utf8.ValidString(got) || !strings.HasPrefix(whole, kept) ||
				budget >= 7 && (!isCut || kept == "") {
				t.Errorf("%q in %d tokens is %q", unit, budget, got)
			}
		}
		if Fit(whole, Tokens(whole)) != whole {
			t.Errorf("%q is cut though it fits", unit)
		}
	}
}
