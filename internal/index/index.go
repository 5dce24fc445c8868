package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"featlens/internal/descriptions"
	"featlens/internal/feature"
	"featlens/internal/history"
	"featlens/internal/lang"
	"featlens/internal/source"
	"featlens/internal/store"
	"featlens/internal/text"
)

// Config says what to index and how.
type Config struct {
	Root      string
	Languages lang.Set
	// List returns the repository's files, sorted by path.
	List     func(context.Context) (source.Listing, error)
	Store    *store.Store
	Features feature.Builder
	// Descriptions, Progress and Backlog may be nil.
	Descriptions *descriptions.Reader
	Progress     Progress
	// Backlog is told how many files are new or changed, before any of them is read.
	Backlog func(files int)
}

// DefaultConfig indexes the files under root with the built-in features, in memory.
func DefaultConfig(root string, languages lang.Set) Config {
	return Config{
		Root: root, Languages: languages, Store: store.InMemory(),
		List:     func(ctx context.Context) (source.Listing, error) { return languages.List(ctx, root) },
		Features: feature.Builder{Clustering: feature.Default, Space: feature.BuiltIn{}},
	}
}

// Index is safe for concurrent use.
type Index struct {
	Config
	version string
	// refreshing is a lock that a cancelled caller can stop waiting for.
	refreshing chan struct{}
	// regions is nil until the store has been read.
	regions map[string]*region
	// analyzers holds one for each file that may be parsed at a time.
	analyzers chan *text.Analyzer
	history   *history.Reader
}

// Progress is told how many of the files that need reading are done.
type Progress func(done, total int)

// New returns an index that has read nothing yet.
func New(config Config) *Index {
	ix := &Index{
		Config:     config,
		history:    newHistory(config),
		refreshing: make(chan struct{}, 1),
		analyzers:  make(chan *text.Analyzer, runtime.GOMAXPROCS(0)),
	}
	for range cap(ix.analyzers) {
		ix.analyzers <- text.NewAnalyzer()
	}
	return ix
}

// maxAttempts bounds how often a query starts over while files keep changing.
const maxAttempts = 50

// Ask refreshes the index and puts a question to it, again if the answer is
// ErrChanged because a file was saved meanwhile.
func Ask[T any](ctx context.Context, ix *Index, question func(*Snapshot) (T, error)) (answer T, err error) {
	for range maxAttempts {
		snapshot, refreshErr := ix.refresh(ctx)
		if err = refreshErr; errors.Is(err, ErrChanged) {
			continue
		} else if err != nil {
			return answer, fmt.Errorf("indexing %s: %w", ix.Root, err)
		}
		if answer, err = question(snapshot); !errors.Is(err, ErrChanged) {
			return answer, err
		}
	}
	return answer, fmt.Errorf("%w; ask again when whatever is writing it has finished", err)
}

// Refresh brings the index up to date with the files and returns its state.
func (ix *Index) Refresh(ctx context.Context) (*Snapshot, error) {
	return Ask(ctx, ix, func(s *Snapshot) (*Snapshot, error) { return s, nil })
}

func (ix *Index) refresh(ctx context.Context) (*Snapshot, error) {
	select {
	case ix.refreshing <- struct{}{}:
		defer func() { <-ix.refreshing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// The space changes when an outside embedder's server loads another model.
	if version := fmt.Sprint(store.Build(), ix.Features.Name, ix.Features.Space.ID()); version != ix.version {
		ix.version, ix.regions = version, nil
	}
	var loading sync.WaitGroup
	if ix.regions == nil {
		loading.Go(ix.load)
	}
	listing, err := ix.List(ctx)
	listing = ix.withScripts(listing)
	plans := partition(listing.Files, ix.Languages)
	loading.Wait()
	if err != nil {
		return nil, err
	}

	var stale []*plan
	for _, p := range plans {
		if r := ix.regions[p.key]; !r.isCurrent(p) {
			stale = append(stale, p)
		} else if r.plan == nil {
			r.plan = p
		}
	}
	lostFiles := len(stale) > 0 && ix.hasLostFiles(stale, listing)
	if err := ix.rebuild(ctx, stale); err != nil {
		return nil, err
	}
	regions := make([]*region, len(plans))
	for i, p := range plans {
		regions[i] = ix.regions[p.key]
	}
	snapshot := newSnapshot(ix, regions, listing)
	if lostFiles || len(ix.regions) > len(regions) {
		ix.sweep(snapshot)
	}
	return snapshot, nil
}

func (ix *Index) load() {
	ix.regions = map[string]*region{}
	for key, blob := range ix.Store.All(store.Regions, ix.version) {
		if ix.regions[key] = nil; blob != nil {
			ix.regions[key] = decodeRegion(blob)
		}
	}
}

// hasLostFiles reports whether a stale region may have had a file that is gone.
func (ix *Index) hasLostFiles(stale []*plan, listing source.Listing) bool {
	return slices.ContainsFunc(stale, func(p *plan) bool {
		r, wasStored := ix.regions[p.key]
		if r == nil {
			return wasStored
		}
		return slices.ContainsFunc(r.states, func(state *fileState) bool {
			_, found := findFile(listing.Files, state.Path)
			return !found
		})
	})
}

func findFile(sorted []source.File, path string) (position int, found bool) {
	return slices.BinarySearchFunc(sorted, path, func(f source.File, path string) int { return cmp.Compare(f.Path, path) })
}

// sweep forgets the regions and the facts that the snapshot doesn't have.
func (ix *Index) sweep(snapshot *Snapshot) {
	ix.regions = make(map[string]*region, len(snapshot.regions))
	for _, r := range snapshot.regions {
		ix.regions[r.key] = r
	}
	for _, kind := range []store.Kind{store.Regions, store.Words} {
		ix.Store.Retain(kind, func(key string) bool { return ix.regions[key] != nil })
	}
	ix.Store.Retain(store.Facts, func(path string) bool { return snapshot.slots[path].region != nil })
}

// flushBytes is how much is written at a time. Finished regions
// survive a kill, and no other process waits long for the lock.
const flushBytes = 1 << 20

func (ix *Index) rebuild(ctx context.Context, stale []*plan) error {
	if len(stale) == 0 {
		return nil
	}
	previous := slotsOf(maps.Values(ix.regions))
	total, changed := 0, 0
	for _, p := range stale {
		total += len(p.files)
		for _, file := range p.files {
			if state := previous[file.Path].state(); state == nil || state.File != file {
				changed++
			}
		}
	}
	if ix.Backlog != nil {
		ix.Backlog(changed)
	}

	var mu sync.Mutex
	var pending []store.Item
	done, pendingBytes := 0, 0
	workers, ctx := errgroup.WithContext(ctx)
	// One more than the parsers keeps them busy while a region is being written.
	workers.SetLimit(cap(ix.analyzers) + 1)
	for _, p := range stale {
		workers.Go(func() error {
			r, items, err := ix.buildRegion(ctx, p, previous)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			ix.regions[p.key] = r
			pending = append(pending, items...)
			for _, item := range items {
				pendingBytes += len(item.Blob)
			}
			if pendingBytes > flushBytes {
				ix.Store.Put(pending)
				pending, pendingBytes = nil, 0
			}
			if done += len(p.files); ix.Progress != nil {
				ix.Progress(done, total)
			}
			return nil
		})
	}
	err := workers.Wait()
	ix.Store.Put(pending)
	return err
}
