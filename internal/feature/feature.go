// Package feature clusters the files of a region into groups, and the functions
// of a group into features.
package feature

import (
	"context"
	"hash/fnv"
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
)

// Clustering is a way to divide a group's functions into features.
type Clustering struct {
	// Name tells the indexes of different clusterings apart.
	Name string
	// Cluster returns each feature as positions in functions.
	Cluster func(functions []*code.Entity, vectors []embed.Vector) [][]int
}

// Default merges the most similar clusters until they average meanSize.
var Default = Clustering{"default", agglomerateFunctions}

// Paper runs Leiden on a nearest-neighbour graph with the paper's weights.
var Paper = Clustering{"paper", leiden}

const (
	meanSize = 5.5
	// maxGroup bounds the functions that are compared with each other, which
	// keeps clustering linear and lets a query redo the target's group.
	maxGroup = 160
)

// Source is a file with a hash of its content.
type Source struct {
	File *code.File
	Hash [16]byte
}

// Member is a function of a group.
type Member struct {
	File   int32 // an index into the group's Paths
	Entity int32
}

// Feature is a few functions that do one thing together.
type Feature struct {
	// ID is what the function ID gives for the members.
	ID string
	// Members starts with the most typical.
	Members []Member
	// Centroid is the packed mean of the members' vectors.
	Centroid []byte
}

// Group is a set of related files and their features.
type Group struct {
	// Key is a hash of all that the features depend on.
	Key      uint64
	Paths    []string
	Features []Feature
}

// Builder clusters in one way and one vector space.
type Builder struct {
	Clustering
	Space Space
}

// Build returns the groups of a region's files. The result is a function of the
// sources alone: previous only saves redoing the groups that haven't changed.
func (b Builder) Build(ctx context.Context, sources []Source, previous []Group) ([]Group, error) {
	var groups []Group
	for _, members := range groupFiles(sources) {
		group := Group{Key: groupKey(members)}
		if i := slices.IndexFunc(previous, func(g Group) bool { return g.Key == group.Key }); i >= 0 {
			groups = append(groups, previous[i])
			continue
		}
		var functions []*code.Entity
		for _, source := range members {
			group.Paths = append(group.Paths, source.File.Path)
			functions = append(functions, functionsOf(source.File)...)
		}
		vectors, err := b.Space.Entities(ctx, functions)
		if err != nil {
			return nil, err
		}
		// Only a single large file can pass the bound. It is cut into equal runs.
		runs := (len(functions) + maxGroup - 1) / maxGroup
		for run := range runs {
			from, to := run*len(functions)/runs, (run+1)*len(functions)/runs
			for _, cluster := range b.Cluster(functions[from:to], vectors[from:to]) {
				group.Features = append(group.Features, newFeature(group.Paths, cluster, functions[from:to], vectors[from:to]))
			}
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func groupKey(sources []Source) uint64 {
	key := fnv.New64a()
	for _, source := range sources {
		_, _ = key.Write(append(source.Hash[:], source.File.Path...))
	}
	return key.Sum64()
}

func functionsOf(file *code.File) []*code.Entity {
	var functions []*code.Entity
	for _, e := range file.Entities {
		if e.Kind.Callable() && !e.Is(code.Generated|code.Test) {
			functions = append(functions, e)
		}
	}
	return functions
}

func newFeature(paths []string, cluster []int, functions []*code.Entity, vectors []embed.Vector) Feature {
	centroid := make(embed.Vector, len(vectors[0]))
	for _, i := range cluster {
		centroid.Add(vectors[i], 1)
	}
	centroid.Normalize()
	slices.SortStableFunc(cluster, func(a, b int) int {
		return int(1e6*centroid.Dot(vectors[b])) - int(1e6*centroid.Dot(vectors[a]))
	})
	feature, members := Feature{Centroid: centroid.Pack()}, make([]*code.Entity, len(cluster))
	for position, i := range cluster {
		members[position] = functions[i]
		file := slices.Index(paths, functions[i].File.Path)
		feature.Members = append(feature.Members, Member{File: int32(file), Entity: functions[i].Index})
	}
	feature.ID = ID(members)
	return feature
}
