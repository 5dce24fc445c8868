// Package engine opens a repository and hands requests on. It is the one door that
// every front end uses.
package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"

	"featlens/internal/apply"
	"featlens/internal/descriptions"
	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/llm"
	"featlens/internal/retrieve"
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
	// Backlog hears how many files are new or changed, before they are indexed.
	Backlog func(files int)
	// IsBrief says that the process exits after one request, which lets it read the index in place.
	IsBrief bool
}

// Engine answers questions about one repository. It is safe for concurrent use,
// and every call sees the files as they are at that moment.
type Engine struct {
	options Options
	root    string
	// dir is the folder from which a target's path starts.
	dir          string
	space        feature.Space
	descriptions *descriptions.Reader

	mu sync.Mutex
	// indexes go by the names of their stores.
	indexes map[string]*index.Index
}

// Open finds the repository. It reads none of its files yet.
func Open(options Options) (*Engine, error) {
	root, err := source.Root(cmp.Or(options.Repo, "."), options.Repo != "")
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, root: root, dir: root, indexes: map[string]*index.Index{}}
	if options.Repo == "" {
		if e.dir, err = filepath.Abs("."); err != nil {
			return nil, fmt.Errorf("finding the current folder: %w", err)
		}
	}
	if options.Warn == nil {
		e.options.Warn = func(string) {}
	}
	// With no data folder there are no descriptions to read.
	data, _ := apply.DataFolder()
	e.descriptions = &descriptions.Reader{Data: data, Warn: e.options.Warn}
	if e.space, err = llm.SpaceFromEnv(func() *store.Store { return e.openStore("vectors") }); err != nil {
		return nil, err
	}
	return e, nil
}

// Root returns the repository's folder.
func (e *Engine) Root() string { return e.root }

// Close releases the descriptions.
func (e *Engine) Close() { e.descriptions.Close() }

func (e *Engine) openStore(name string) *store.Store {
	opened := store.Open(e.root, name, e.options.Warn)
	if e.options.IsBrief {
		opened.ReadInPlace()
	}
	return opened
}

// IndexConfig returns how the repository is indexed for a method, but with a store in memory.
func (e *Engine) IndexConfig(method retrieve.Method) index.Config {
	config := index.DefaultConfig(e.root, all.Languages())
	config.Features.Space, config.Descriptions, config.Progress = e.space, e.descriptions, e.options.Progress
	if method == retrieve.Paper {
		config.Features.Clustering = feature.Paper
	}
	return config
}

// index returns the cached index that a method ranks from.
func (e *Engine) index(method retrieve.Method) *index.Index {
	name := "index0"
	if method == retrieve.Paper {
		name = "index1"
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.indexes[name] == nil {
		config := e.IndexConfig(method)
		config.Store, config.Backlog = e.openStore(name), e.options.Backlog
		e.indexes[name] = index.New(config)
	}
	return e.indexes[name]
}
