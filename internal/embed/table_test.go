package embed

import (
	"encoding/binary"
	"testing"

	"featlens/internal/code"
)

func packTable(words ...uint32) []byte {
	packed, _ := binary.Append([]byte("FLV1"), binary.LittleEndian, words)
	return packed
}

// FuzzParseTable checks that whatever is taken for a table can be read, in memory that its size justifies.
func FuzzParseTable(f *testing.F) {
	const one = 0x3f800000
	f.Add(packTable(2, 4, 7, 1<<31, one, one, 0x01020304, one, one, 0xfffefdfc), uint32(7))
	f.Add(packTable(0, 1<<32-1), uint32(0))
	f.Fuzz(func(t *testing.T, data []byte, term uint32) {
		table, err := ParseTable(data)
		if err != nil {
			return
		}
		if table.dimensions > len(data) {
			t.Fatalf("%d bytes claim %d dimensions", len(data), table.dimensions)
		}
		table.Weight(code.Term(term))
		vector := table.Of(code.Term(term))
		if len(vector) != table.dimensions {
			t.Errorf("a vector has %d of %d dimensions", len(vector), table.dimensions)
		}
		vector.DotPacked(vector.Pack())
	})
}
