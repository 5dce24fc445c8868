package index

import (
	"crypto/sha256"

	"featlens/internal/code"
)

// Sketch is what the shards and the features say of a view's files, read without loading any file's facts.
// Its entities are numbered through the files in order. The view must have nothing masked.
type Sketch struct {
	Files []SketchedFile
	// Kinds holds each entity's kind.
	Kinds []code.Kind

	view *View
	// firsts holds the number of each part's first entity.
	firsts []int
}

// SketchedFile is a file whose entities have the numbers from First up to End.
type SketchedFile struct {
	Path       string
	First, End int
	Functions  int
}

// Sketch returns the files in scope, folder by folder.
func (v *View) Sketch() *Sketch {
	s := &Sketch{view: v, Kinds: make([]code.Kind, 0, v.entities)}
	for _, p := range v.parts {
		first := len(s.Kinds)
		s.firsts = append(s.firsts, first)
		for position, counts := range p.shard.files {
			if start := first + counts.first; counts.entities > 0 {
				s.Files = append(s.Files, SketchedFile{p.states[position].Path, start, start + counts.entities, counts.functions})
			}
		}
		for i := 0; i < len(p.shard.entities); i += entityBytes {
			s.Kinds = append(s.Kinds, code.Kind(p.shard.entities[i]&^hiddenBit))
		}
	}
	return s
}

// NameWords visits each word of each entity's name.
func (s *Sketch) NameWords(visit func(word code.Term, entity int)) {
	s.scan(func(s *shard) *dictionary { return &s.terms }, uint8(InName), visit)
}

// Declarations visits the hash of each entity's name.
func (s *Sketch) Declarations(visit func(name code.Term, entity int)) {
	s.scan(func(s *shard) *dictionary { return &s.declared }, 0, visit)
}

// Mentions visits the hash of each name that each entity refers to.
func (s *Sketch) Mentions(visit func(name code.Term, entity int)) {
	s.scan(func(s *shard) *dictionary { return &s.mentioned }, 3, visit)
}

// scan visits the postings whose tags are at most lastTag. Those of one key in one region come in a row.
func (s *Sketch) scan(in func(*shard) *dictionary, lastTag uint8, visit func(code.Term, int)) {
	for i, p := range s.view.parts {
		d := in(p.shard)
		for k := range d.keys.Len() {
			for number, tag := range d.at(k).all {
				if tag <= lastTag {
					visit(d.keys.At(k), s.firsts[i]+number)
				}
			}
		}
	}
}

// Functions returns how many functions an indexed file has.
func (v *View) Functions(path string) int {
	p := v.snapshot.slots[path]
	return p.region.shard.files[p.position].functions
}

// Hits returns a feature's functions without loading them, the most typical first.
func (f Feature) Hits() []Hit {
	paths, stored := f.unpack()
	hits := make([]Hit, len(stored.Members))
	for i, member := range stored.Members {
		hits[i] = Hit{Path: paths[member.File], Index: int(member.Entity)}
	}
	return hits
}

// Fingerprint is a hash of the paths and contents in scope, and of how they were indexed.
func (v *View) Fingerprint() string {
	buffer := []byte(v.snapshot.Features.Name + v.Space().ID())
	for _, p := range v.parts {
		for _, state := range p.states {
			buffer = append(append(append(buffer, state.Path...), 0), state.hash[:]...)
		}
	}
	sum := sha256.Sum256(buffer)
	return string(sum[:])
}
