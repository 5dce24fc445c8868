package eval

import (
	"strings"
	"testing"
)

func TestReliabilityTable(t *testing.T) {
	table := reliabilityTable([]Score{
		{Form: Full, Chances: []Chance{{Score: 1, Used: true}, {Score: 0.55, Used: true}, {Score: 0.55}}},
		{Form: Full, Chances: []Chance{{Score: 0.05, Weak: true, Used: true}, {Score: 0.05, Weak: true}}},
		{Form: Name},
	})
	// The bins are out by 0.9, 0.1 and 0 picks, of five.
	const want = "full 0.50 - - - - 0.50 - - - 1.00 0.200 0.40 0.50 0.500\n"
	if !strings.HasSuffix(strings.ReplaceAll(table, "\t", " "), "nothing fits\n"+want) {
		t.Errorf("got\n%swant the row\n%s", table, want)
	}
	if table := reliabilityTable([]Score{{Form: Full}}); table != "" {
		t.Errorf("a baseline has the table\n%s", table)
	}
}
