package index

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/store"
	"featlens/internal/text"
)

// buildWords packs a region's part of the Wording.
func (s *Snapshot) buildWords(ctx context.Context, r *region) ([]byte, error) {
	var w store.Writer
	var reader wordReader
	w.Uint64(r.contentKey())
	for _, state := range r.states {
		var file *code.File
		var source []byte
		err := ctx.Err()
		if err == nil && state.skip == "" {
			if file, err = s.facts(state, r.language); err == nil {
				source, err = s.Text(state.Path)
			}
		}
		if err != nil {
			return nil, err
		}
		reader.analyzer = <-s.analyzers
		reader.read(&w, file, string(source))
		s.analyzers <- reader.analyzer
	}
	w.Bytes(reader.lengths)
	reader.runs.pack(&w, placeBits, func(a, b uint8) uint8 {
		return uint8(min(Places(a)&maxCount+Places(b)&maxCount, maxCount) | Places(a|b)&^maxCount)
	})
	return w.Blob, nil
}

// wordReader collects the words of a region's files.
type wordReader struct {
	analyzer *text.Analyzer
	runs     postingList
	lengths  []byte
}

// read adds a file, which is nil if it was skipped, and writes what is kept of it as a whole.
func (r *wordReader) read(w *store.Writer, file *code.File, source string) {
	// A longer line is data, such as an embedded image.
	const maxLine = 1000
	if file == nil {
		w.Int(0)
		w.Int(0)
		w.Bytes(nil)
		writeTerms(w, nil)
		writeTerms(w, nil)
		return
	}
	first, lengths, counts := len(r.lengths)/2, make([]int, len(file.Entities)), map[code.Term]int{}
	holders, number, words := lineHolders(file), 0, 0
	for line := range strings.Lines(source) {
		number++
		holder := int(holders[min(number, len(holders)-1)])
		r.analyzer.Runs(line[:min(len(line), maxLine)], func(run text.Run) {
			if r.runs.add(run.Term, first+holder, 1); run.Stems == 1 {
				lengths[holder]++
				counts[run.Term]++
			}
		})
	}
	r.readPath(file.Path, first)
	for i, e := range file.Entities {
		words += lengths[i]
		r.lengths = binary.LittleEndian.AppendUint16(r.lengths, uint16(min(lengths[i], math.MaxUint16)))
		if i == 0 || e.Is(code.Generated) {
			continue
		}
		r.readName(e.Name, first+i)
		for _, term := range e.Terms.Signature {
			r.runs.add(term, first+i, uint8(SignatureHas))
		}
		for _, term := range e.Terms.Doc {
			r.runs.add(term, first+i, uint8(DocHas))
		}
	}
	meaning := embed.Meaning().New()
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		embed.Meaning().Add(meaning, []code.Term{term}, float32(math.Sqrt(float64(counts[term]))))
	}
	w.Int(words)
	w.Int(len(r.analyzer.Stems(Stem(file.Path))))
	w.Bytes(meaning.Normalize().Pack())
	writeTerms(w, r.outerNames(file))
	writeTerms(w, r.pathKeys(file.Path))
}

func writeTerms(w *store.Writer, terms []code.Term) {
	w.Int(len(terms))
	for _, term := range terms {
		w.Int(int(term))
	}
}

func (r *wordReader) pathKeys(filePath string) []code.Term {
	keys := []code.Term{text.Hash(path.Ext(filePath))}
	for place, part := range []string{Stem(filePath), path.Dir(filePath)} {
		for _, stem := range r.analyzer.Distinct(part) {
			keys = append(keys, text.Chain(code.Term(3+place), stem))
		}
	}
	return keys
}

// lineHolders returns the index of the entity that has each line: the outermost function there, or else the innermost entity.
func lineHolders(file *code.File) []int32 {
	holders := make([]int32, file.Module().End+2)
	for _, e := range file.Entities[1:] {
		if e.Is(code.Generated) {
			continue
		}
		for line := e.Start; line <= min(e.End, file.Module().End); line++ {
			if !file.Entities[holders[line]].Kind.Callable() {
				holders[line] = e.Index
			}
		}
	}
	return holders
}

func (r *wordReader) readName(name string, entity int) {
	r.analyzer.Runs(name, func(run text.Run) { r.runs.add(run.Term, entity, uint8(NameHas)) })
	if whole, stems := r.analyzer.Whole(name); stems > 0 {
		r.runs.add(whole, entity, uint8(NameHas|NameIs))
	}
}

// Stem returns a file's name without its extension.
func Stem(filePath string) string {
	return strings.TrimSuffix(path.Base(filePath), path.Ext(filePath))
}

func (r *wordReader) readPath(filePath string, module int) {
	folder, stem := path.Dir(filePath), Stem(filePath)
	r.readName(stem, module)
	r.analyzer.Runs(folder+"/"+stem, func(run text.Run) {
		switch {
		case run.Start > len(folder) && run.Stems == 1:
		case run.End > len(path.Dir(folder)) || !strings.Contains(folder, "/"):
			r.runs.add(run.Term, module, uint8(FolderHas))
		default:
			r.runs.add(run.Term, module, uint8(PathHas))
		}
	})
	// A path abbreviates words more freely than code does.
	for _, part := range []struct {
		name  string
		place Places
	}{{stem, NameHas}, {path.Base(folder), FolderHas}} {
		for word := range text.Words(part.name) {
			if opening, isLong := text.Opening(word); isLong {
				r.runs.add(opening, module, uint8(part.place))
			}
		}
	}
}

// outerNames returns the runs of the file's own name and of its largest definitions. A definition's name of one word is too common to tell.
func (r *wordReader) outerNames(file *code.File) (names []code.Term) {
	const most = 6
	own, _ := r.analyzer.Whole(Stem(file.Path))
	names = append(names, own)
	largest := slices.SortedStableFunc(slices.Values(file.Entities[1:]), func(a, b *code.Entity) int {
		return cmp.Compare(b.End-b.Start, a.End-a.Start)
	})
	for _, e := range largest {
		whole, stems := r.analyzer.Whole(e.Name)
		if len(names) < most && (stems > 1 || e.Kind.IsType()) && !e.Is(code.Private|code.Local) && !slices.Contains(names, whole) {
			names = append(names, whole)
		}
	}
	return names
}

// StandsForFolder reports whether a file is known by its folder's name, as a package's __init__.py is.
func StandsForFolder(filePath string) bool {
	return Stem(filePath) == "__init__" || Stem(filePath) == "index" || path.Base(filePath) == "mod.rs"
}
