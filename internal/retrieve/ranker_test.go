package retrieve

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"featlens/internal/forest"
)

// The trainer writes some of its rows with LightGBM's own scores for them.
func TestFinalForestScoresAsLightGBMDoes(t *testing.T) {
	data, err := os.ReadFile("testdata/lightgbm.json")
	if err != nil {
		t.Fatal(err)
	}
	var trained struct {
		Signals []string
		Rows    [][]float32
		Scores  []float64
	}
	if err := json.Unmarshal(data, &trained); err != nil || len(trained.Rows) == 0 {
		t.Fatalf("%d rows, error %v", len(trained.Rows), err)
	}
	final, err := forest.Parse(finalData, "final", Signals())
	if err != nil {
		t.Fatal(err)
	}
	for i, values := range trained.Rows {
		row := make([]float32, len(Signals()))
		for column, name := range trained.Signals {
			signal, found := Signals().Find(name)
			if !found {
				t.Fatalf("there is no signal %s; run tools/train/run.sh first final", name)
			}
			row[signal] = values[column]
		}
		if score := final.Scores([][]float32{row})[0]; math.Abs(float64(score)-trained.Scores[i]) > 1e-4 {
			t.Errorf("row %d scores %v, and %v in LightGBM", i, score, trained.Scores[i])
		}
	}
}

func TestAModelThatDoesNotMatchFailsToLoad(t *testing.T) {
	renamed := func(data []byte, from, to string) []byte { return bytes.Replace(data, []byte(from), []byte(to), 1) }
	for _, c := range []struct {
		model string
		data  []byte
		want  string
	}{
		{"final", firstData, `trained as the model "first", not "final"`},
		{"final", renamed(finalData, " bm25 ", " bm26 "), `aren't measured for the model "final": bm26`},
		{"first", renamed(firstData, " bm25 ", " pageRank "), `aren't measured for the model "first": pageRank`},
		{"first", renamed(firstData, "FLF2 first", "FLF1"), "not a forest in the format FLF2"},
		{"first", nil, "not a forest"},
		{"pairs", firstData, "not a table"},
		{"calibration", calibrationData[4:], "a slope and an offset"},
		{"related", finalData, `trained as the model "final", not "related"`},
		{"second", firstData, `no model "second"`},
	} {
		ranker := BuiltIn()
		if err := ranker.Load(c.model, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("loading %s: got %v, want %s", c.model, err, c.want)
		}
	}
}
