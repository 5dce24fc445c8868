package index

import (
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
	// testBit is set for test code that stands among other code, and kindBits hold the kind itself.
	testBit, kindBits = 0x40, 0x3f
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
				for i := 0; e.Index == 0 && i < len(file.Imports); i++ {
					mentioned.add(text.Hash(imported+file.Imports[i].Name), number, 0)
				}
				kind := byte(e.Kind)
				if e.Is(code.Hidden) {
					kind |= hiddenBit
				}
				if e.Is(code.Test) {
					kind |= testBit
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
		list.pack(&w, shardTagBits, func(lowest, _ uint8) uint8 { return lowest })
	}
	return w.Blob
}

// derived marks a key of the mentioned dictionary as one of derivedNames. No identifier starts so.
const derived = "^"

// imported likewise marks a name that a module imports or exports.
const imported = "<"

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
		*d = readDictionary(&r)
	}
	return s
}

// fileOf returns the position of the file that holds the entity.
func (s *shard) fileOf(number int) int {
	return sort.Search(len(s.files), func(i int) bool { return s.files[i].first+s.files[i].entities > number })
}
