// Package forest evaluates boosted decision trees. It reads a packed form and
// not LightGBM's text, which would take longer to parse than a query may.
package forest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Forest is a sum of trees.
//
// The format: the line "FLF1"; a line with the inputs' names, separated by
// spaces; and then, little-endian, the number of trees and each tree's root, as
// uint32, and the nodes. A node is a float32 and two uint32s: the threshold, the
// input, and the position of the child for inputs up to the threshold, which the
// other child follows. A leaf has its value for a threshold and no child.
type Forest struct {
	roots []uint32
	nodes []node
}

type node struct {
	threshold    float32
	input, child uint32
}

// Parse reads a forest whose inputs are among the named ones, in any order.
func Parse(data []byte, inputs []string) (*Forest, error) {
	parts := bytes.SplitN(data, []byte("\n"), 3)
	if len(parts) < 3 || string(parts[0]) != "FLF1" || len(parts[2]) < 4 {
		return nil, errors.New("not a packed forest")
	}
	var positions []uint32
	for name := range strings.FieldsSeq(string(parts[1])) {
		position := slices.Index(inputs, name)
		if position < 0 {
			return nil, fmt.Errorf("the forest needs the unknown signal %s; train it again", name)
		}
		positions = append(positions, uint32(position))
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
		at := 1 + trees + 3*i
		input, child := int(word(at+1)), int(word(at+2))
		if input >= len(positions) || child != 0 && (child <= i || child+1 >= len(f.nodes)) {
			return nil, errors.New("the forest is damaged")
		}
		f.nodes[i] = node{math.Float32frombits(word(at)), positions[input], uint32(child)}
	}
	return f, nil
}

// Scores returns the sum of the trees for each row of inputs.
func (f *Forest) Scores(rows [][]float32) []float32 {
	scores := make([]float32, len(rows))
	at := make([]uint32, len(rows))
	active := make([]int32, len(rows))
	// All rows descend a tree together, a level at a time. Their steps don't wait
	// for each other or branch, which is several times faster than row by row.
	for _, root := range f.roots {
		active = active[:len(rows)]
		for i := range at {
			at[i], active[i] = root, int32(i)
		}
		for f.nodes[root].child != 0 && len(active) > 0 {
			kept := 0
			for _, i := range active {
				n := &f.nodes[at[i]]
				next := n.child + oneIf(rows[i][n.input] > n.threshold)
				at[i], active[kept] = next, i
				kept += int(oneIf(f.nodes[next].child != 0))
			}
			active = active[:kept]
		}
		for i, leaf := range at {
			scores[i] += f.nodes[leaf].threshold
		}
	}
	return scores
}

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
