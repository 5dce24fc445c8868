package index

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"

	"featlens/internal/code"
	"featlens/internal/store"
)

// Wording is every word of the repository's own code, tests aside: in comments and strings too, and in paths. A shard
// has only each entity's first words, which say what it is for; a bug report may quote any of the others.
//
// It is stored apart from the regions, so that only a query that searches it pays for it.
type Wording struct {
	// Files are by region.
	Files     []WordedFile
	regions   []wordedRegion
	positions map[string]int32
}

// WordedFile is a file of the Wording.
type WordedFile struct {
	Path                              string
	Entities, Functions, Lines, Words int
	// NameWords counts the words of its name.
	NameWords int
	// Meaning is the packed vector of its words.
	Meaning []byte
	// Names are the runs by which other files are likeliest to name it or its definitions.
	Names []code.Term
	// PathKeys are its extension and the stems of its name and its folders, each set apart by which it is.
	PathKeys []code.Term

	region *wordedRegion
	// first is the number of its module in its region.
	first int
}

type wordedRegion struct {
	*regionWords
	shard     *shard
	firstFile int32
}

// regionWords is a region's part of the Wording.
//
// It is packed by store.Writer as: a hash of the region's paths and contents; for each file the words in it and in its name, its
// vector, its names and its path's keys; each entity's number of words, as uint16; and a dictionary of runs, whose tags are Places.
type regionWords struct {
	files   []WordedFile
	lengths []byte
	runs    dictionary
}

// Places says how an entity has a run. A function's lines include those of the functions within it, and other
// entities have the lines that are left.
type Places uint8

// A Places holds a count in its lowest bits, and any of these.
const (
	maxCount Places = 1<<3 - 1

	NameHas Places = 1 << (iota + 2)
	NameIs
	SignatureHas
	DocHas
	placeBits = 7

	// A module's name is its file's, and it has these in place of a signature and a doc comment.
	FolderHas = SignatureHas
	PathHas   = DocHas
)

// Count returns how often the entity's lines have the run, up to 7.
func (p Places) Count() int { return int(p & maxCount) }

// Wording returns the snapshot's, and builds the parts of it that the store lacks.
func (s *Snapshot) Wording(ctx context.Context) (*Wording, error) {
	var own []*region
	for _, r := range s.regions {
		if (Scope{}).includes(r) {
			own = append(own, r)
		}
	}
	if err := s.loadWords(ctx, own); err != nil {
		return nil, err
	}
	w := &Wording{regions: make([]wordedRegion, len(own)), positions: make(map[string]int32, len(s.slots))}
	w.Files = make([]WordedFile, 0, len(s.slots))
	for i, r := range own {
		w.regions[i] = wordedRegion{r.words.Load(), r.shard, int32(len(w.Files))}
		for position, file := range w.regions[i].files {
			counts := r.shard.files[position]
			file.Path, file.region, file.first = r.states[position].Path, &w.regions[i], counts.first
			file.Entities, file.Functions, file.Lines = counts.entities, counts.functions, counts.lines
			if file.Entities > 0 {
				w.positions[file.Path] = int32(len(w.Files))
			}
			w.Files = append(w.Files, file)
		}
	}
	return w, nil
}

func (s *Snapshot) loadWords(ctx context.Context, regions []*region) error {
	var stored map[string][]byte
	built := make([]store.Item, len(regions))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range regions {
		if r.words.Load() != nil {
			continue
		} else if stored == nil {
			stored = s.Store.All(store.Words, store.Build())
		}
		if blob := stored[r.key]; blob != nil && binary.LittleEndian.Uint64(blob) == r.contentKey() {
			r.words.Store(openWords(blob, len(r.states)))
			continue
		}
		workers.Go(func() error {
			blob, err := s.buildWords(ctx, r)
			if err == nil {
				built[i] = store.Item{Kind: store.Words, Key: r.key, Version: store.Build(), Blob: blob}
				r.words.Store(openWords(blob, len(r.states)))
			}
			return err
		})
	}
	err := workers.Wait()
	var items []store.Item
	for _, item := range built {
		if item.Blob != nil {
			items = append(items, item)
		}
	}
	s.Store.Put(items)
	return err
}

func (r *region) contentKey() uint64 {
	key := fnv.New64a()
	for _, state := range r.states {
		_, _ = key.Write([]byte(state.Path))
		_, _ = key.Write(state.hash[:])
	}
	return key.Sum64()
}

func openWords(blob []byte, files int) *regionWords {
	r, words := store.Reader{Blob: blob}, &regionWords{files: make([]WordedFile, files)}
	r.Uint64()
	slab := make([]code.Term, 0, 16*files)
	terms := func() []code.Term {
		start := len(slab)
		for range r.Int() {
			slab = append(slab, code.Term(r.Int()))
		}
		return slab[start:len(slab):len(slab)]
	}
	for i := range words.files {
		file := &words.files[i]
		file.Words, file.NameWords, file.Meaning, file.Names, file.PathKeys = r.Int(), r.Int(), r.Bytes(), terms(), terms()
	}
	words.lengths, words.runs = r.Bytes(), readDictionary(&r)
	return words
}

// Find returns the position of a file, or false if it is a test, vendored or not indexed.
func (w *Wording) Find(path string) (int32, bool) {
	position, found := w.positions[path]
	return position, found
}

// Match says how a file has a run.
type Match struct {
	File int32
	// Count is that of its lines. Holders, Names and Docs count the entities that have it in their lines, names and doc comments.
	Count, Holders, Names, Docs int32
	// Path is how the file's path has it, Types how the names of its types do, and Others how all other entities do.
	Path, Types, Others Places
}

// Defines reports whether the run is the whole name of one of the file's definitions.
func (m Match) Defines() bool { return (m.Types|m.Others)&NameIs != 0 }

// Matches returns, for each run, the files that have it.
func (w *Wording) Matches(runs []code.Term) [][]Match {
	matches := make([][]Match, len(runs))
	for _, r := range w.regions {
		for i, run := range runs {
			position, end := -1, 0
			var match *Match
			for number, tag := range r.runs.find(run).tagged(placeBits) {
				if number >= end {
					for position++; r.shard.files[position].first+r.shard.files[position].entities <= number; {
						position++
					}
					end = r.shard.files[position].first + r.shard.files[position].entities
					matches[i] = append(matches[i], Match{File: r.firstFile + int32(position)})
					match = &matches[i][len(matches[i])-1]
				}
				match.add(code.Kind(r.shard.entities[entityBytes*number]&kindBits), Places(tag))
			}
		}
	}
	return matches
}

func (m *Match) add(kind code.Kind, places Places) {
	m.Count, m.Holders = m.Count+int32(places.Count()), m.Holders+int32(min(places.Count(), 1))
	switch places &^= maxCount; {
	case kind == code.Module:
		m.Path |= places
		return
	case kind.IsType():
		m.Types |= places
	default:
		m.Others |= places
	}
	m.Names, m.Docs = m.Names+int32(places&NameHas/NameHas), m.Docs+int32(places&DocHas/DocHas)
}

// Holders yields the indexes of the file's entities that have a run, and how they have it.
func (f *WordedFile) Holders(run code.Term) iter.Seq2[int, Places] {
	return func(yield func(int, Places) bool) {
		for number, tag := range f.region.runs.find(run).tagged(placeBits) {
			if number >= f.first+f.Entities || number >= f.first && !yield(number-f.first, Places(tag)) {
				return
			}
		}
	}
}

// Has reports whether the file has a run anywhere.
func (f *WordedFile) Has(run code.Term) bool {
	for range f.Holders(run) {
		return true
	}
	return false
}

// Kind returns that of the file's entity with an index.
func (f *WordedFile) Kind(entity int) code.Kind {
	return code.Kind(f.region.shard.entities[entityBytes*(f.first+entity)] & kindBits)
}

// Length returns the number of words in an entity's lines.
func (f *WordedFile) Length(entity int) int {
	return int(binary.LittleEndian.Uint16(f.region.lengths[2*(f.first+entity):]))
}
