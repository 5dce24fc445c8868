package forest

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
)

// stump is one tree that gives 10 where the input b is up to a half, and otherwise 20.
func stump(root uint32) []byte {
	bits := math.Float32bits
	packed, _ := binary.Append([]byte("FLF1\nb\n"), binary.LittleEndian, []uint32{1, root, bits(0.5), 0, 1, bits(10), 0, 0, bits(20), 0, 0})
	return packed
}

var inputs = []string{"a", "b"}

func TestScoresFindInputsByName(t *testing.T) {
	f, err := Parse(stump(0), inputs)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := f.Scores([][]float32{{1, 0}, {1, 0.5}, {0, 1}}), []float32{10, 10, 20}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// FuzzParse checks that whatever is taken for a forest scores a row alone as it does among others.
func FuzzParse(f *testing.F) {
	f.Add(stump(0), float32(1))
	f.Add(stump(3), float32(0))
	f.Fuzz(func(t *testing.T, data []byte, input float32) {
		trees, err := Parse(data, inputs)
		if err != nil {
			return
		}
		rows := [][]float32{{0, 0}, {input, -input}, {1, input}}
		for i, together := range trees.Scores(rows) {
			if alone := trees.Scores(rows[i : i+1])[0]; alone != together && !math.IsNaN(float64(alone)) {
				t.Errorf("row %d scores %v alone and %v among others", i, alone, together)
			}
		}
	})
}
