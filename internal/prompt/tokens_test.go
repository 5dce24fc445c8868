package prompt

import (
	"math/rand/v2"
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

func TestTheCounterAgreesWithTheTokenizer(t *testing.T) {
	pieces := []string{"a", "The", "'s", "'", "ll", " ", "  ", "\n", "\t", "é", "漢", "1234", "_", "(", "…", "`", "\r\n", "K"}
	random, known := rand.New(rand.NewPCG(1, 1)), counter{}
	for range 2000 {
		s := ""
		for range random.IntN(12) {
			s += pieces[random.IntN(len(pieces))]
		}
		if got, want := known.tokens(s), Tokens(s); got != want {
			t.Fatalf("%q has %d tokens, not %d", s, want, got)
		}
	}
}
