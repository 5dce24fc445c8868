// Package engine is the one door that every front end uses.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"featlens/internal/feature"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/llm"
	"featlens/internal/source"
	"featlens/internal/store"
)

// Options say which repository to open, and how.
type Options struct {
	// Repo is exactly the root. If it is empty, the root is the git work tree
	// around the current folder, else the current folder.
	Repo string
	// Warn receives trouble that doesn't stop an answer.
	Warn func(message string)
	// Progress hears of indexing.
	Progress index.Progress

	// InMemory keeps the index out of the cache, and WithoutTests keeps test code
	// out of the index, as benchmarks do.
	InMemory, WithoutTests bool
	// Style overrides how the methods' features are clustered.
	Style feature.Style
}

// Engine answers questions about one repository. It is safe for concurrent use,
// and every call sees the files as they are at that moment.
type Engine struct {
	options Options
	root    string
	// base is what a target's path is relative to.
	base  string
	space feature.Space

	mu      sync.Mutex
	indexes map[feature.Style]*index.Index
	stores  []*store.Store
}

// Open finds the repository. It reads none of its files yet.
func Open(options Options) (*Engine, error) {
	root, err := source.Root(cmp.Or(options.Repo, "."), options.Repo != "")
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, root: root, base: root, indexes: map[feature.Style]*index.Index{}}
	if options.Repo == "" {
		if e.base, err = filepath.Abs("."); err != nil {
			return nil, fmt.Errorf("finding the current folder: %w", err)
		}
	}
	if options.Warn == nil {
		e.options.Warn = func(string) {}
	}
	if e.space, err = llm.SpaceFromEnv(e.openVectors); err != nil {
		return nil, err
	}
	return e, nil
}

// Root returns the repository's folder.
func (e *Engine) Root() string { return e.root }

// Close releases the cache.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.stores {
		s.Close()
	}
}

// openStore opens one of the repository's stores. The caller holds e.mu.
func (e *Engine) openStore(name string) *store.Store {
	opened := store.Open(e.root, name, e.options.Warn)
	e.stores = append(e.stores, opened)
	return opened
}

func (e *Engine) openVectors() *store.Store {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.openStore("vectors")
}

func (e *Engine) index(style feature.Style) *index.Index {
	style = cmp.Or(e.options.Style, style)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.indexes[style] == nil {
		cache := store.InMemory()
		if !e.options.InMemory {
			cache = e.openStore(fmt.Sprint("index", style))
		}
		e.indexes[style] = index.New(index.Config{
			Root: e.root, Languages: all.Languages(), Store: cache, WithoutTests: e.options.WithoutTests,
			Features: feature.Builder{Style: style, Space: e.space},
		})
	}
	return e.indexes[style]
}

// Moment is the repository as it was at one time. It is safe for concurrent use.
// Its methods fail with index.ErrChanged if a file that they need has changed since.
type Moment struct {
	*index.Snapshot
	engine *Engine
}

// maxAttempts bounds how often a query starts over while files keep changing.
const maxAttempts = 50

// At refreshes the index and asks a question of it, again if files change meanwhile.
func At[T any](ctx context.Context, e *Engine, style feature.Style, ask func(Moment) (T, error)) (answer T, err error) {
	for range maxAttempts {
		snapshot, refreshErr := e.index(style).Refresh(ctx, e.options.Progress)
		if err = refreshErr; errors.Is(err, index.ErrChanged) {
			continue
		} else if err != nil {
			return answer, fmt.Errorf("indexing %s: %w", e.root, err)
		}
		if answer, err = ask(Moment{snapshot, e}); !errors.Is(err, index.ErrChanged) {
			return answer, err
		}
	}
	return answer, fmt.Errorf("%w; ask again when whatever is writing it has finished", err)
}

// Now refreshes the index and returns the moment, for a repository that won't change.
func (e *Engine) Now(ctx context.Context, style feature.Style) (Moment, error) {
	return At(ctx, e, style, func(m Moment) (Moment, error) { return m, nil })
}

// Whole returns a view with nothing masked, and its graph.
func (m Moment) Whole(ctx context.Context, scope index.Scope) (*index.View, *graph.Graph, error) {
	view, err := m.View(ctx, scope, nil)
	return view, graph.New(view), err
}

// RequestError is a mistake in what was asked. Its text names the remedy.
type RequestError struct{ message string }

func (e *RequestError) Error() string { return e.message }

func badRequest(format string, args ...any) error { return &RequestError{fmt.Sprintf(format, args...)} }
