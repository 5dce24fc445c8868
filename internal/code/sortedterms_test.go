package code

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortedTermsAreFoundHoweverTheyAreSpread(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		// A shift crowds the terms at the low end, and a complement at the high end.
		shift, flip := random.IntN(32), -uint32(random.IntN(2))
		draw := func() Term { return Term(random.Uint32()>>shift ^ flip) }
		terms := make([]Term, random.IntN(200))
		for i := range terms {
			terms[i] = draw()
		}
		slices.Sort(terms)
		terms = slices.Compact(terms)
		packed, _ := binary.Append(nil, binary.LittleEndian, terms)
		for _, term := range append(slices.Clone(terms), draw(), draw(), 0, 1<<32-1) {
			want, isThere := slices.BinarySearch(terms, term)
			if got, found := SortedTerms(packed).Find(term); found != isThere || found && got != want {
				t.Fatalf("%d is found (%v) at %d of %v", term, found, got, terms)
			}
		}
	}
}
