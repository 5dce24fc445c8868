package cl100k

import (
	_ "embed" // for the table
	"math"
)

// table is a hash table of the tokens, which "go test ./internal/text/cl100k -update" writes.
//
// The format, in little-endian uint32: the slots, with linear probing; for each rank the offset at which its token starts, and
// one more for the end; and then the tokens' bytes. A slot is zero, or 1 + a rank under the high bits of its token's hash.
//
//go:embed table.bin
var table string

const (
	tokenCount = 100_256
	slotBits   = 17
	slotMask   = 1<<slotBits - 1
	offsetsAt  = 1 << slotBits
	// noRank is the rank of what isn't a token.
	noRank = math.MaxUint32
)

func word(i uint32) uint32 {
	b := table[4*i:][:4]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

// hash is FNV-1a, with its high bits folded into the weak low ones.
func hash(token string) uint32 {
	sum := uint32(2166136261)
	for i := range len(token) {
		sum = (sum ^ uint32(token[i])) * 16777619
	}
	return sum ^ sum>>15
}

func rank(token string) uint32 {
	sum := hash(token)
	for i := sum & slotMask; word(i) != 0; i = (i + 1) & slotMask {
		if slot := word(i); slot&^slotMask == sum&^slotMask {
			if rank := slot&slotMask - 1; table[word(offsetsAt+rank):word(offsetsAt+rank+1)] == token {
				return rank
			}
		}
	}
	return noRank
}
