package eval

import (
	"context"
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/engine"
	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/retrieve"
	"featlens/internal/source"
)

// Project is a repository and its tasks.
type Project struct {
	Name, Dir string
	// Tasks is nil to mine them from the repository.
	Tasks []Task
	// References names a file of a compiler's references to use as the answers of
	// mined tasks, in place of featlens's own.
	References string
}

// Opened is a project as every benchmark sees it: without its tests, and with no
// index left in the cache.
type Opened struct {
	*engine.Engine
	// Adjacent replaces each feature with a run of adjacent functions.
	Adjacent bool
	indexes  map[string]*index.Index
}

// Open opens a project, which must be closed.
func Open(dir string) (*Opened, error) {
	e, err := engine.Open(engine.Options{Repo: dir})
	return &Opened{Engine: e, indexes: map[string]*index.Index{}}, err
}

// Snapshot indexes the project as it is now, for a method.
func (o *Opened) Snapshot(ctx context.Context, method retrieve.Method) (*index.Snapshot, error) {
	config := o.IndexConfig(method)
	if o.Adjacent {
		config.Features.Clustering = feature.Clustering{Name: "adjacent", Cluster: adjacentRuns}
	}
	if o.indexes[config.Features.Name] == nil {
		o.indexes[config.Features.Name] = index.New(WithoutTests(config))
	}
	return o.indexes[config.Features.Name].Refresh(ctx)
}

// WithoutTests hides test code from an index, since a function's tests give away what it uses.
func WithoutTests(config index.Config) index.Config {
	list := config.List
	config.List = func(ctx context.Context) (source.Listing, error) {
		listing, err := list(ctx)
		listing.Files = slices.DeleteFunc(listing.Files, func(file source.File) bool {
			language, role := config.Languages.Of(file.Path)
			return role == lang.Source && language.IsTest(file.Path)
		})
		listing.Bare = slices.DeleteFunc(listing.Bare, func(file source.File) bool {
			return slices.ContainsFunc(config.Languages, func(language *lang.Language) bool { return language.IsTest(file.Path) })
		})
		return listing, err
	}
	return config
}

// adjacentRuns is the control that features must beat: runs of adjacent functions,
// of the same sizes as the default features.
func adjacentRuns(functions []*code.Entity, vectors []embed.Vector) [][]int {
	clusters, next := feature.Default.Cluster(functions, vectors), 0
	for _, cluster := range clusters {
		for i := range cluster {
			cluster[i] = next
			next++
		}
	}
	return clusters
}
