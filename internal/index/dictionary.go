package index

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"featlens/internal/code"
	"featlens/internal/store"
)

// postingList collects postings, each as its key, entity and tag in one number.
type postingList []uint64

// shardTagBits is the size of a tag in a shard's dictionaries.
const shardTagBits = 2

func (l *postingList) add(key code.Term, entity int, tag uint8) {
	*l = append(*l, uint64(key)<<32|uint64(entity)<<8|uint64(tag))
}

// sorted spreads the postings over buckets by the first bits of their keys, which are hashes, and then sorts each bucket.
// Postings are added by entity, so most buckets are in order already.
func (l postingList) sorted() postingList {
	shift := 64 - min(bits.Len(uint(len(l)/4)), 14)
	next := make([]int32, 1<<(64-shift)+1)
	for _, posting := range l {
		next[posting>>shift+1]++
	}
	for bucket := range next[1:] {
		next[bucket+1] += next[bucket]
	}
	sorted := make(postingList, len(l))
	for _, posting := range l {
		sorted[next[posting>>shift]] = posting
		next[posting>>shift]++
	}
	start := int32(0)
	for _, end := range next[:len(next)-1] {
		if end-start > 1 {
			slices.Sort(sorted[start:end])
		}
		start = end
	}
	return sorted
}

// pack writes three runs of bytes: the keys in ascending order and the offsets at
// which their postings end, both as uint32; and the postings, each a varint of
// the step from the previous entity, shifted over its tag. An entity's tags for one key are merged in ascending order.
func (l postingList) pack(w *store.Writer, tagBits int, merge func(a, b uint8) uint8) {
	l = l.sorted()
	var keys, ends, postings []byte
	previous := uint64(0)
	for i := 0; i < len(l); {
		posting, tag := l[i], uint8(l[i])
		for i++; i < len(l) && l[i]>>8 == posting>>8; i++ {
			tag = merge(tag, uint8(l[i]))
		}
		entity := posting & (1<<32 - 1) >> 8
		postings, previous = binary.AppendUvarint(postings, (entity-previous)<<tagBits|uint64(tag)&(1<<tagBits-1)), entity
		if i == len(l) || l[i]>>32 != posting>>32 {
			keys = binary.LittleEndian.AppendUint32(keys, uint32(posting>>32))
			ends = binary.LittleEndian.AppendUint32(ends, uint32(len(postings)))
			previous = 0
		}
	}
	w.Bytes(keys)
	w.Bytes(ends)
	w.Bytes(postings)
}

func readDictionary(r *store.Reader) dictionary {
	return dictionary{keys: r.Bytes(), ends: r.Bytes(), postings: r.Bytes()}
}

type dictionary struct {
	keys           code.SortedTerms
	ends, postings []byte
}

// find returns a key's postings.
func (d *dictionary) find(key code.Term) postings {
	if i, found := d.keys.Find(key); found {
		return d.at(i)
	}
	return nil
}

func (d *dictionary) at(i int) postings {
	start := uint32(0)
	if i > 0 {
		start = binary.LittleEndian.Uint32(d.ends[4*i-4:])
	}
	return d.postings[start:binary.LittleEndian.Uint32(d.ends[4*i:])]
}

type postings []byte

// all yields each entity's number and tag, in a shard.
func (p postings) all(yield func(entity int, tag uint8) bool) { p.tagged(shardTagBits)(yield) }

func (p postings) tagged(tagBits int) iter.Seq2[int, uint8] {
	return func(yield func(int, uint8) bool) {
		for r, entity := (store.Reader{Blob: p}), 0; len(r.Blob) > 0; {
			posting := r.Int()
			if entity += posting >> tagBits; !yield(entity, uint8(posting&(1<<tagBits-1))) {
				return
			}
		}
	}
}
