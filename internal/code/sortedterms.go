package code

import "encoding/binary"

// SortedTerms are distinct terms in ascending order, as little-endian uint32, and are searched where they lie.
type SortedTerms []byte

// Len returns the number of terms.
func (s SortedTerms) Len() int { return len(s) / 4 }

// At returns the term at a position.
func (s SortedTerms) At(i int) Term { return Term(binary.LittleEndian.Uint32(s[4*i:])) }

// Find returns the position of a term. Terms are evenly spread hashes, so a term's value predicts its position, and each
// miss says how far off that was. This touches less memory than a binary search.
func (s SortedTerms) Find(term Term) (position int, found bool) {
	size := s.Len()
	if size == 0 {
		return 0, false
	}
	i := int(uint64(term) * uint64(size) >> 32)
	for range 2 {
		i = min(max(i+int((int64(term)-int64(s.At(i)))*int64(size)>>32), 0), size-1)
	}
	for i > 0 && s.At(i) > term {
		i--
	}
	for i < size-1 && s.At(i) < term {
		i++
	}
	return i, s.At(i) == term
}
