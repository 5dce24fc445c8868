package prompt_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"featlens/internal/answer"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
)

func TestThePresentCodeIsWholeOrSaysThatItIsNot(t *testing.T) {
	source := "def fee(zone):\n"
	for i := range 40 {
		source += fmt.Sprintf("    zone = zone * %d + 1\n", i)
	}
	snapshot := snapshotOf(t, &txtar.Archive{Files: []txtar.File{{Name: "fees.py", Data: []byte(source)}}})
	for _, requirement := range []string{"Double it.", strings.Repeat("Double it. ", 2000)} {
		for budget := prompt.MinBudget; budget < 900; budget += 3 {
			found, err := answer.For(t.Context(), snapshot, answer.Request{Target: "fees.py::fee", Requirement: requirement, Budget: budget})
			must(t, err)
			got := found.Context
			isWhole, admits := strings.Contains(got, source), strings.Contains(got, "doesn't fit the budget")
			// The function takes 444 tokens, and has first claim on the budget.
			if found.ShowsWholeCode != isWhole || found.Tokens > budget || budget > 600 && !isWhole || budget > 100 && admits == isWhole {
				t.Fatalf("a budget of %d gives %d tokens, and ShowsWholeCode is %v:\n%s", budget, found.Tokens, found.ShowsWholeCode, got)
			}
		}
	}
}

func TestAReasonThatQuotesACommitStaysText(t *testing.T) {
	_, snapshot := indexed(t, "testdata/shop.txtar")
	q, err := answer.NewQuestion(snapshot, answer.Request{Target: "till.py::Till.sell", Requirement: "Connect first."})
	must(t, err)
	must(t, q.Mask(t.Context()))
	pick := retrieve.Pick{Entity: q.View.File("bank.py").Module().Child("connect"), Why: []string{"Fix \x1b[2J\u202e"}}
	found, err := q.Render(&retrieve.Result{Picks: []retrieve.Pick{pick}}, q.MissingImport)
	if must(t, err); strings.ContainsAny(found.Entities[0].Why[0], "\x1b\u202e") {
		t.Errorf("the reason is %q", found.Entities[0].Why[0])
	}
}
