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
	words := []uint32{1, root, bits(0.5), 0, 1, bits(10), 0, 0, bits(20), 0, 0}
	packed, _ := binary.Append([]byte("FLF2 stump\nb\n"), binary.LittleEndian, words)
	return packed
}

// catalog puts each signal in a group of the same name.
func catalog(names ...string) (c Catalog) {
	for _, name := range names {
		c.Group(name)(name, "a number")
	}
	return c
}

func TestScoresFindInputsByName(t *testing.T) {
	rows := [][]float32{{1, 0}, {1, 0.5}, {0, 1}}
	for _, c := range []struct {
		signals Catalog
		want    []float32
	}{
		{catalog("a", "b"), []float32{10, 10, 20}},
		{catalog("b", "a"), []float32{20, 20, 10}},
		// A part of a catalog keeps the positions of the whole.
		{catalog("a", "b").In("b"), []float32{10, 10, 20}},
		{catalog("a", "b").Except("a"), []float32{10, 10, 20}},
	} {
		f, err := Parse(stump(0), "stump", c.signals)
		if err != nil {
			t.Fatal(err)
		}
		if got := f.Scores(rows); !slices.Equal(got, c.want) {
			t.Errorf("with %v got %v, want %v", c.signals, got, c.want)
		}
	}
}

// FuzzParse checks that whatever is taken for a forest scores a row alone as it does among others.
func FuzzParse(f *testing.F) {
	f.Add(stump(0), float32(1))
	f.Add(stump(3), float32(0))
	f.Fuzz(func(t *testing.T, data []byte, input float32) {
		trees, err := Parse(data, "stump", catalog("a", "b"))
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
