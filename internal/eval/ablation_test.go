package eval

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"featlens/internal/answer"
	"featlens/internal/forest"
	"featlens/internal/retrieve"
)

const ablated = `
-- shop.py --
from prices import Price
class Cart:
    def __init__(self):
        self.lines = []
    def count_items(self):
        return len(self.lines)
    def total(self, price: Price):
        """Add up the items, and convert the sum."""
-- prices.py --
class Price:
    def __init__(self):
        self.cents = 0
    def convert(self):
        return self.cents
`

func TestEachAblationTakesOutItsPart(t *testing.T) {
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(ablated)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	project, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer project.Close()
	snapshot, err := project.Snapshot(t.Context(), retrieve.Default)
	if err != nil {
		t.Fatal(err)
	}
	rank := func(a Ablation) *retrieve.Result {
		task := Task{Path: "shop.py", Line: 7}
		found, err := Full.Answer(t.Context(), snapshot, task, answer.Request{}, a.Apply(retrieve.BuiltIn()))
		if err != nil {
			t.Fatal(err)
		}
		return found.Result
	}
	isSet := func(result *retrieve.Result, name string) bool {
		return slices.ContainsFunc(result.Signals, func(row []float32) bool { return row[signalNamed(name)] != 0 })
	}
	whole := rank("")
	for a, gone := range map[Ablation]string{
		WithoutFeatures: "inOwnFeature", WithoutEmbeddings: "byMeaning", WithoutExpansion: "inParamType", WithoutPageRank: "pageRank",
	} {
		result := rank(a)
		if !isSet(whole, gone) || !isSet(result, "nameCovered") {
			t.Errorf("the task doesn't set %s, or without %s it doesn't set nameCovered", gone, a)
		}
		// Forests for the ablation are trained without its signals, so ranking must leave out the same ones.
		for _, name := range append(a.Signals().Names(), gone) {
			if isSet(result, name) {
				t.Errorf("%s is set without %s", name, a)
			}
		}
		if names := a.Signals().Names(); a != WithoutExpansion && !slices.Contains(names, gone) {
			t.Errorf("without %s, training drops %v and not %s", a, names, gone)
		}
	}
	isByHand := func(row []float32) bool {
		return math.Abs(float64(forest.Sigmoid(row[signalNamed("finalOdds")])-handFinal()([][]float32{row})[0])) < 1e-5
	}
	byHand := rank(WithoutRanker)
	if best := byHand.Picks[0]; !isByHand(byHand.Signals[0]) || best.Score == whole.Picks[0].Score {
		t.Errorf("without the ranker the best score is %v, and %v with it", best.Score, whole.Picks[0].Score)
	}
}

func TestReadRankerNamesTheFileThatDoesNotLoad(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../retrieve/models")); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadRanker(retrieve.BuiltIn(), dir, "pairs", "first", "final"); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(dir, "first.bin"), filepath.Join(dir, "final.bin")); err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"first", "final"} {
		if _, err := ReadRanker(retrieve.BuiltIn(), dir, model); err == nil || !strings.Contains(err.Error(), model+".bin") {
			t.Errorf("loading %s: got %v", model, err)
		}
	}
}
