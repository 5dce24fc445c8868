// Package forest evaluates boosted decision trees over named signals. It reads a
// packed form and not LightGBM's text, which takes longer to parse than a query may.
package forest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"

	"featlens/internal/parallel"
)

// Forest is a sum of trees.
//
// The format starts with two lines: "FLF2", a space and the model's name, such as
// "final"; and the names of its inputs, separated by spaces. The rest is
// little-endian: the number of trees and each tree's root, as uint32, and the
// nodes. A node is a float32 and two uint32s: the threshold, the input's number
// in the second line, and the position of the child for inputs up to the
// threshold, which the other child follows. A leaf has its value in place of the
// threshold, and 0 for a child.
type Forest struct {
	roots []uint32
	nodes []node
}

type node struct {
	threshold    float32
	input, child uint32
}

// Parse reads a forest and binds its inputs to the signals of the same names. It
// fails unless the forest was trained as the named model, on signals of the catalog.
func Parse(data []byte, model string, signals Catalog) (*Forest, error) {
	parts := bytes.SplitN(data, []byte("\n"), 3)
	trainedAs, isForest := strings.CutPrefix(string(parts[0]), "FLF2 ")
	if !isForest || len(parts) < 3 || len(parts[2]) < 4 {
		return nil, errors.New("not a forest in the format FLF2")
	}
	if trainedAs != model {
		return nil, fmt.Errorf("the forest was trained as the model %q, not %q", trainedAs, model)
	}
	var positions []uint32
	var unknown []string
	for name := range strings.FieldsSeq(string(parts[1])) {
		signal, found := signals.Find(name)
		if positions = append(positions, uint32(signal)); !found {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		return nil, fmt.Errorf("the forest needs signals that aren't measured for the model %q: %s", model, strings.Join(unknown, ", "))
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(parts[2][4*i:]) }
	words, trees := len(parts[2])/4, int(word(0))
	if trees >= words || (words-1-trees)%3 != 0 {
		return nil, errors.New("the forest has the wrong size")
	}
	f := &Forest{roots: make([]uint32, trees), nodes: make([]node, (words-1-trees)/3)}
	for i := range f.roots {
		if f.roots[i] = word(1 + i); int(f.roots[i]) >= len(f.nodes) {
			return nil, errors.New("the forest is damaged")
		}
	}
	for i := range f.nodes {
		packed := (*[12]byte)(parts[2][4*(1+trees+3*i):])
		input, child := int(binary.LittleEndian.Uint32(packed[4:])), int(binary.LittleEndian.Uint32(packed[8:]))
		if input >= len(positions) || child != 0 && (child <= i || child+1 >= len(f.nodes)) {
			return nil, errors.New("the forest is damaged")
		}
		f.nodes[i] = node{math.Float32frombits(binary.LittleEndian.Uint32(packed[:])), positions[input], uint32(child)}
	}
	return f, nil
}

// Scores returns the sum of the trees for each row of inputs.
func (f *Forest) Scores(rows [][]float32) []float32 {
	// Each run reads all the trees, so there are no more runs than cores.
	const fewestRows = 32
	scores := make([]float32, len(rows))
	parallel.Runs(rows, max(fewestRows, 1+len(rows)/runtime.GOMAXPROCS(0)), func(first int, run [][]float32) {
		f.addScores(scores[first:], run)
	})
	return scores
}

// addScores takes all the rows down a tree together, dividing them at each node. Their steps
// don't wait for each other or branch, which is many times faster than row by row.
func (f *Forest) addScores(scores []float32, rows [][]float32) {
	count := len(rows)
	d := descent{nodes: f.nodes, scores: scores[:count], columns: make([]float32, count*len(rows[0]))}
	all := make([]int32, count)
	for i, row := range rows {
		all[i] = int32(i)
		for input, value := range row {
			d.columns[input*count+i] = value
		}
	}
	for _, root := range f.roots {
		d.descend(root, all)
	}
}

type descent struct {
	nodes []node
	// columns holds each input of all the rows, one input after the other.
	scores, columns []float32
}

// descend takes the numbers of the rows that reach a node, and leaves them in another order.
func (d *descent) descend(at uint32, rows []int32) {
	for len(rows) > 0 {
		n := d.nodes[at]
		if n.child == 0 {
			for _, row := range rows {
				d.scores[row] += n.threshold
			}
			return
		}
		column, below := d.columns[int(n.input)*len(d.scores):], 0
		for i, row := range rows {
			rows[i] = rows[below]
			rows[below] = row
			below += 1 - int(oneIf(column[row] > n.threshold))
		}
		if below > 0 {
			d.descend(n.child, rows[:below])
		}
		at, rows = n.child+1, rows[below:]
	}
}

// Probabilities returns the scores as numbers from 0 to 1.
func (f *Forest) Probabilities(rows [][]float32) []float32 {
	scores := f.Scores(rows)
	for i, score := range scores {
		scores[i] = Sigmoid(score)
	}
	return scores
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
