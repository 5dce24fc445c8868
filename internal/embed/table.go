// Package embed holds the word vectors that are built into the binary, and the
// arithmetic on them. tools/train makes the tables.
package embed

import (
	_ "embed" // for the tables
	"encoding/binary"
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"featlens/internal/code"
)

// Table maps terms to vectors. It is read in place, so it costs nothing to open.
//
// The format, all little-endian: the magic "FLV1"; the number of terms and of
// dimensions, as uint32; the terms in ascending order, as uint32; and then for
// each term its weight and its scale, as float32, and its vector, as int8. A
// vector times its scale is the true one.
type Table struct {
	count, dimensions int
	terms             code.SortedTerms
	rows              []byte
	// recent spares most searches, which are slow for the memory that they touch. Each is a term over 1 + its position, or over absent.
	recent [1 << 12]atomic.Uint64
}

const absent = math.MaxUint32

// ParseTable opens a table in the bytes, which must not change afterwards.
func ParseTable(data []byte) (*Table, error) {
	if len(data) < 12 || string(data[:4]) != "FLV1" {
		return nil, errors.New("not a table of word vectors")
	}
	t := &Table{count: int(binary.LittleEndian.Uint32(data[4:])), dimensions: int(binary.LittleEndian.Uint32(data[8:]))}
	// The first two checks keep the product from being zero or overflowing.
	if t.count == 0 || t.dimensions > len(data) || len(data) != 12+t.count*(12+t.dimensions) {
		return nil, errors.New("the table of word vectors has the wrong size")
	}
	t.terms, t.rows = data[12:12+4*t.count], data[12+4*t.count:]
	return t, nil
}

//go:embed meaning.bin
var meaning []byte

// Meaning returns the table in which words of like meaning are near. Its
// weights are inverse document frequencies in many projects' code.
var Meaning = sync.OnceValue(func() *Table {
	table, err := ParseTable(meaning)
	if err != nil {
		panic(err)
	}
	return table
})

func (t *Table) row(term code.Term) []byte {
	slot := &t.recent[term%code.Term(len(t.recent))]
	known := slot.Load()
	if known == 0 || code.Term(known>>32) != term {
		known = uint64(term)<<32 | absent
		if i, found := t.terms.Find(term); found {
			known = uint64(term)<<32 | uint64(1+i)
		}
		slot.Store(known)
	}
	if uint32(known) == absent {
		return nil
	}
	i := int(uint32(known)) - 1
	return t.rows[i*(8+t.dimensions):][:8+t.dimensions]
}

// unknownWeight is about the weight of the rarest words in a table.
const unknownWeight = 11

// Weight returns the term's weight in the table, which is higher for a rarer word.
func (t *Table) Weight(term code.Term) float32 {
	if row := t.row(term); row != nil {
		return math.Float32frombits(binary.LittleEndian.Uint32(row))
	}
	return unknownWeight
}

// New returns a zero vector.
func (t *Table) New() Vector { return make(Vector, t.dimensions) }

// Add adds each known term's vector, times the factor, to sum.
func (t *Table) Add(sum Vector, terms []code.Term, factor float32) {
	for _, term := range terms {
		row := t.row(term)
		if row == nil {
			continue
		}
		scale := factor * math.Float32frombits(binary.LittleEndian.Uint32(row[4:]))
		components, i := row[8:][:len(sum)], 0
		for ; i+4 <= len(sum); i += 4 {
			to, from := (*[4]float32)(sum[i:]), (*[4]byte)(components[i:])
			to[0] += scale * signed[from[0]]
			to[1] += scale * signed[from[1]]
			to[2] += scale * signed[from[2]]
			to[3] += scale * signed[from[3]]
		}
		for ; i < len(sum); i++ {
			sum[i] += scale * signed[components[i]]
		}
	}
}

// Of returns the unit vector of a bag of terms, or zero if none is known.
func (t *Table) Of(terms ...code.Term) Vector {
	sum := t.New()
	t.Add(sum, terms, 1)
	return sum.Normalize()
}
