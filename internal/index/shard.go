package index

import (
	"encoding/binary"
	"slices"
	"sort"

	"featlens/internal/code"
	"featlens/internal/store"
	"featlens/internal/text"
)

// shard is the inverted index of a region, read in place. Entities are numbered
// through the region's files in order.
//
// It is packed by store.Writer as: the number of files; each file's counts of
// entities, functions, lines and terms; three bytes an entity, its kind and its
// numbers of terms in all and in its name; and three dictionaries.
type shard struct {
	files    []fileCounts
	entities []byte
	// terms maps a word to the entities that have it, declared an identifier to
	// those that it names, and mentioned an identifier to those that refer to it.
	terms, declared, mentioned dictionary
}

type fileCounts struct {
	first, entities, functions, lines, terms int
}

const (
	entityBytes = 3
	// hiddenBit is set in the kind of an entity that is never offered.
	hiddenBit = 0x80
)

// Field is the part of an entity in which a term stands.
type Field uint8

// The fields, in the order of code.Terms.
const (
	InName Field = iota
	InSignature
	InDoc
	InBody
)

// Fields returns an entity's terms, indexed by Field.
func Fields(e *code.Entity) [4][]code.Term {
	return [4][]code.Term{e.Terms.Name, e.Terms.Signature, e.Terms.Doc, e.Terms.Body}
}

// buildShard packs the shard of the files, of which skipped ones are nil.
func buildShard(files []*code.File) []byte {
	var w store.Writer
	var entities []byte
	var terms, declared, mentioned postingList
	w.Int(len(files))
	for _, file := range files {
		var counts fileCounts
		if file != nil {
			counts.entities, counts.lines = len(file.Entities), int(file.Module().End)
			for _, e := range file.Entities {
				number, length := len(entities)/entityBytes, 0
				for field, list := range Fields(e) {
					length += len(list)
					for _, term := range list {
						terms.add(term, number, uint8(field))
					}
				}
				declared.add(text.Hash(e.Name), number, 0)
				for _, ref := range e.Refs {
					mentioned.add(text.Hash(file.Exprs[ref.Expr].Name), number, uint8(ref.Relation))
				}
				for _, name := range derivedNames(e) {
					mentioned.add(text.Hash(derived+name), number, 0)
				}
				kind := byte(e.Kind)
				if e.Is(code.Hidden) {
					kind |= hiddenBit
				}
				entities = append(entities, kind, byte(length), byte(len(e.Terms.Name)))
				counts.terms += length
				if e.Kind.Callable() && !e.Is(code.Generated) {
					counts.functions++
				}
			}
		}
		for _, n := range []int{counts.entities, counts.functions, counts.lines, counts.terms} {
			w.Int(n)
		}
	}
	w.Bytes(entities)
	for _, list := range []postingList{terms, declared, mentioned} {
		list.pack(&w)
	}
	return w.Blob
}

// derived marks a key of the mentioned dictionary as one of derivedNames. No identifier starts so.
const derived = "^"

// derivedNames returns the names in a type's bases, or those that a module imports or exports under another.
func derivedNames(e *code.Entity) (names []string) {
	for i := 0; e.Kind == code.Module && i < len(e.File.Imports); i++ {
		if imported := e.File.Imports[i]; imported.Name != "" && imported.Local != imported.Name {
			names = append(names, imported.Name)
		}
	}
	if !e.Kind.IsType() {
		return names
	}
	// A base may be qualified, generic or a mixin's call, so every name in it counts.
	const mostNodes = 200
	queue := append(slices.Clip(e.Bases), e.Type)
	for i := 0; i < min(len(queue), mostNodes); i++ {
		expr := e.File.Exprs[queue[i]]
		if queue = append(queue, expr.Args...); expr.Name != "" {
			names = append(names, expr.Name)
		}
	}
	return names
}

func openShard(blob []byte) *shard {
	r := store.Reader{Blob: blob}
	s := &shard{files: make([]fileCounts, r.Int())}
	first := 0
	for i := range s.files {
		s.files[i] = fileCounts{first: first, entities: r.Int(), functions: r.Int(), lines: r.Int(), terms: r.Int()}
		first += s.files[i].entities
	}
	s.entities = r.Bytes()
	for _, d := range []*dictionary{&s.terms, &s.declared, &s.mentioned} {
		*d = dictionary{keys: r.Bytes(), ends: r.Bytes(), postings: r.Bytes()}
	}
	return s
}

// fileOf returns the position of the file that holds the entity.
func (s *shard) fileOf(number int) int {
	return sort.Search(len(s.files), func(i int) bool { return s.files[i].first+s.files[i].entities > number })
}

// postingList collects postings, each as its key, entity and two-bit tag in one number.
type postingList []uint64

func (l *postingList) add(key code.Term, entity int, tag uint8) {
	*l = append(*l, uint64(key)<<32|uint64(entity)<<2|uint64(tag&3))
}

// pack writes three runs of bytes: the keys in ascending order and the offsets at
// which their postings end, both as uint32; and the postings, each a varint of
// the step from the previous entity, shifted over its tag.
func (l postingList) pack(w *store.Writer) {
	slices.Sort(l)
	var keys, ends, postings []byte
	previous := uint64(0)
	for i, posting := range l {
		entity := posting & (1<<32 - 1) >> 2
		if i == 0 || posting>>2 != l[i-1]>>2 {
			postings = binary.AppendUvarint(postings, (entity-previous)<<2|posting&3)
		}
		previous = entity
		if i == len(l)-1 || l[i+1]>>32 != posting>>32 {
			keys = binary.LittleEndian.AppendUint32(keys, uint32(posting>>32))
			ends = binary.LittleEndian.AppendUint32(ends, uint32(len(postings)))
			previous = 0
		}
	}
	w.Bytes(keys)
	w.Bytes(ends)
	w.Bytes(postings)
}

type dictionary struct{ keys, ends, postings []byte }

func (d *dictionary) size() int { return len(d.keys) / 4 }

func (d *dictionary) key(i int) code.Term { return code.Term(binary.LittleEndian.Uint32(d.keys[4*i:])) }

// find returns a key's postings. Keys are evenly spread hashes, so a key stands near
// the position that its value predicts. Walking from there touches less memory than a
// binary search.
func (d *dictionary) find(key code.Term) postings {
	size := d.size()
	if size == 0 {
		return nil
	}
	i := int(uint64(key) * uint64(size) >> 32)
	for i > 0 && d.key(i) > key {
		i--
	}
	for i < size-1 && d.key(i) < key {
		i++
	}
	if d.key(i) != key {
		return nil
	}
	return d.at(i)
}

func (d *dictionary) at(i int) postings {
	start := uint32(0)
	if i > 0 {
		start = binary.LittleEndian.Uint32(d.ends[4*i-4:])
	}
	return d.postings[start:binary.LittleEndian.Uint32(d.ends[4*i:])]
}

type postings []byte

// all yields each entity's number and tag.
func (p postings) all(yield func(entity int, tag uint8) bool) {
	for r, entity := (store.Reader{Blob: p}), 0; len(r.Blob) > 0; {
		posting := r.Int()
		if entity += posting >> 2; !yield(entity, uint8(posting&3)) {
			return
		}
	}
}
