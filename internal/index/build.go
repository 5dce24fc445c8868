package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/lang"
	"featlens/internal/parallel"
	"featlens/internal/source"
	"featlens/internal/store"
)

func contentHash(content []byte) [16]byte {
	sum := sha256.Sum256(content)
	return [16]byte(sum[:16])
}

func factsVersion(hash [16]byte) string { return store.Build() + string(hash[:]) }

func factsItem(state *fileState, packed []byte) store.Item {
	return store.Item{Kind: store.Facts, Key: state.Path, Version: factsVersion(state.hash), Blob: packed}
}

// pendingFile is a file on its way into a region.
type pendingFile struct {
	state *fileState
	// raw is the content, if it had to be read.
	raw    []byte
	facts  *code.File
	packed []byte // the facts, if the store lacks them
}

// buildRegion returns a region as the files now are, and what to store for it.
func (ix *Index) buildRegion(ctx context.Context, p *plan, previous map[string]slot) (*region, []store.Item, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	files := make([]pendingFile, len(p.files))
	states := make([]*fileState, len(p.files))
	var groups []feature.Group
	// The region's previous version is looked up by its middle file. Its key, the first file, may be a new one.
	old := previous[p.files[len(p.files)/2].Path].region
	for i, file := range p.files {
		states[i] = &fileState{File: file}
		files[i].state = states[i]
		known := previous[file.Path].state()
		if known != nil && known.settled && known.File == file {
			states[i].settled, states[i].hash = true, known.hash
		} else {
			ix.read(&files[i])
		}
		if known != nil && known.hash == states[i].hash && states[i].skip == "" {
			states[i].skip = known.skip
		}
	}
	if old != nil {
		isSame := func(a, b *fileState) bool { return a.Path == b.Path && a.hash == b.hash && a.Vendored == b.Vendored }
		if slices.EqualFunc(old.states, states, isSame) {
			r := newRegion(p, states, old.packedShard, old.packedFeatures)
			r.words.Store(old.words.Load())
			return r, []store.Item{ix.regionItem(r)}, nil
		}
		groups = old.groups()
	}

	parallel.Each(len(files), func(i int) { ix.findFacts(ctx, p.language, &files[i]) })
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	var items []store.Item
	facts := make([]*code.File, len(files))
	for i, file := range files {
		if facts[i] = file.facts; file.packed != nil {
			items = append(items, factsItem(file.state, file.packed))
		}
	}
	r, err := ix.assemble(ctx, p, states, facts, groups)
	if err != nil {
		return nil, nil, err
	}
	return r, append(items, ix.regionItem(r)), nil
}

// assemble makes a region of its files' facts, which are nil for a skipped file. Vendored code has no features.
func (ix *Index) assemble(ctx context.Context, p *plan, states []*fileState, facts []*code.File, old []feature.Group) (*region, error) {
	var sources []feature.Source
	for i, file := range facts {
		if file != nil && !p.isVendored {
			sources = append(sources, feature.Source{File: file, Hash: states[i].hash})
		}
	}
	groups, err := ix.Features.Build(ctx, sources, old)
	if err != nil {
		return nil, fmt.Errorf("finding the features near %s: %w", p.key, err)
	}
	return newRegion(p, states, buildShard(facts), encodeGroups(groups)), nil
}

func (ix *Index) regionItem(r *region) store.Item {
	return store.Item{Kind: store.Regions, Key: r.key, Version: ix.version, Blob: r.encode()}
}

// read fills in the file's content and hash. One that can't be read stays
// unsettled, so that it is tried again.
func (ix *Index) read(file *pendingFile) {
	readAt := time.Now()
	raw, err := source.Read(ix.Root, file.state.Path)
	if err != nil {
		// The reason is listed beside the path, so it leaves that out.
		file.state.settled, file.state.hash, file.state.skip = false, [16]byte{}, errors.Unwrap(err).Error()
		return
	}
	file.raw, file.state.hash, file.state.settled = raw, contentHash(raw), file.state.Stamp.Settled(readAt)
}

// findFacts takes the file's facts from the store, or else extracts them.
func (ix *Index) findFacts(ctx context.Context, language *lang.Language, file *pendingFile) {
	state := file.state
	if state.skip != "" {
		return
	}
	if blob := ix.Store.Get(store.Facts, state.Path, factsVersion(state.hash)); blob != nil {
		file.facts = store.DecodeFacts(state.Path, blob)
		return
	}
	if file.raw == nil {
		if ix.read(file); state.skip != "" {
			return
		}
	}
	decoded, err := lang.Decode(language, file.raw)
	if err == nil {
		file.facts, err = ix.extract(ctx, language, state.Path, decoded, false)
	}
	if err != nil {
		state.skip = err.Error()
		return
	}
	file.packed = store.EncodeFacts(file.facts)
}

// Extract returns the whole facts of a text that a query is waiting for. Another core stems its words while it is parsed.
func (ix *Index) Extract(ctx context.Context, language *lang.Language, path string, decoded []byte) (*code.File, error) {
	return ix.extract(ctx, language, path, decoded, true)
}

// extract waits for a free parser.
func (ix *Index) extract(ctx context.Context, language *lang.Language, path string, decoded []byte, isAlone bool) (*code.File, error) {
	analyzer := <-ix.analyzers
	defer func() { ix.analyzers <- analyzer }()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var isParsed atomic.Bool
	finish := func() {}
	if isAlone {
		finish = parallel.Start(func() {
			for line := range strings.Lines(string(decoded)) {
				if isParsed.Load() {
					return
				}
				analyzer.Distinct(line)
			}
		})
	}
	file, err := lang.Extract(language, path, decoded)
	isParsed.Store(true)
	if finish(); err == nil {
		analyzer.Analyze(file, decoded)
	}
	return file, err
}
