package prompt

import (
	"strings"
	"testing"
	"unicode/utf8"
)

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
