package retrieve

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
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
	if names, _ := SignalNames(); !slices.Equal(trained.Signals, names) {
		t.Fatal("the signals have changed since the forests were trained; run tools/train/run.sh first final")
	}
	for i, score := range builtInModels().Final.Scores(trained.Rows) {
		if math.Abs(float64(score)-trained.Scores[i]) > 1e-4 {
			t.Errorf("row %d scores %v, and %v in LightGBM", i, score, trained.Scores[i])
		}
	}
}
