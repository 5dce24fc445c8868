package feature

import (
	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/parallel"
)

// matrix is a table of similarities, which set keeps symmetric.
type matrix struct {
	n     int
	cells []float32
}

func newMatrix(n int, similarity func(a, b int) float32) matrix {
	m := matrix{n, make([]float32, n*n)}
	for a := range n {
		for b := range a {
			m.set(a, b, similarity(a, b))
		}
	}
	return m
}

func (m matrix) at(a, b int) float32 { return m.cells[a*m.n+b] }

func (m matrix) set(a, b int, value float32) { m.cells[a*m.n+b], m.cells[b*m.n+a] = value, value }

// groupFiles clusters files half by meaning and half by whether one names what
// the other defines. It leaves out files that have no functions.
func groupFiles(all []Source) [][]Source {
	var sources []Source
	var sizes []int
	definers := map[string][]int{}
	for _, source := range all {
		size := len(functionsOf(source.File))
		if size == 0 {
			continue
		}
		for _, e := range source.File.Entities {
			if e.Parent == 0 && e.Receiver == "" && !e.Kind.IsValue() {
				definers[e.Name] = append(definers[e.Name], len(sources))
			}
		}
		sources, sizes = append(sources, source), append(sizes, size)
	}
	// A file's row of names says which files it names.
	vectors, names := make([]embed.Vector, len(sources)), matrix{len(sources), make([]float32, len(sources)*len(sources))}
	parallel.Each(len(sources), func(a int) {
		file, vector := sources[a].File, embed.Meaning().New()
		for _, e := range file.Entities[:min(len(file.Entities), maxGroup)] {
			embed.Meaning().Add(vector, e.Terms.Name, 1)
		}
		vectors[a] = vector.Normalize()
		for i := range file.Exprs {
			if defined := definers[file.Exprs[i].Name]; len(defined) == 1 {
				names.cells[a*names.n+defined[0]] = 1
			}
		}
	})
	similarity := newMatrix(len(sources), func(a, b int) float32 {
		return (vectors[a].Dot(vectors[b]) + max(names.at(a, b), names.at(b, a))) / 2
	})
	var groups [][]Source
	for _, cluster := range agglomerate(similarity, limits{sizes: sizes, maxSize: maxGroup, minSimilarity: 0.25, clusters: 1}) {
		group := make([]Source, len(cluster))
		for i, member := range cluster {
			group[i] = sources[member]
		}
		groups = append(groups, group)
	}
	return groups
}

// calls returns which functions name each other. A name counts if it is in the
// caller's own scope, or unique in the group.
func calls(functions []*code.Entity) matrix {
	named := map[string][]int{}
	for i, function := range functions {
		named[function.Name] = append(named[function.Name], i)
	}
	links := matrix{len(functions), make([]float32, len(functions)*len(functions))}
	for a, caller := range functions {
		for _, ref := range caller.Refs {
			callees := named[caller.File.Exprs[ref.Expr].Name]
			for _, b := range callees {
				if len(callees) == 1 || sameScope(caller, functions[b]) {
					links.set(a, b, 1)
				}
			}
		}
	}
	return links
}

func sameScope(a, b *code.Entity) bool {
	return a.File == b.File && a.Parent == b.Parent && a.Receiver == b.Receiver
}

// paperSimilarity is a quarter meaning and three quarters calls.
func paperSimilarity(functions []*code.Entity, vectors []embed.Vector) matrix {
	links := calls(functions)
	return newMatrix(len(functions), func(a, b int) float32 {
		return 0.25*max(vectors[a].Dot(vectors[b]), 0) + 0.75*links.at(a, b)
	})
}

// functionSimilarity adds to meaning and calls whether two functions share a class
// and how near they stand: a function that is not written yet has no calls, and
// must still land among those that use what it will use.
func functionSimilarity(functions []*code.Entity, vectors []embed.Vector) matrix {
	links := calls(functions)
	return newMatrix(len(functions), func(a, b int) float32 {
		similarity := 0.45*vectors[a].Dot(vectors[b]) + 0.1*links.at(a, b)
		if sameScope(functions[a], functions[b]) {
			similarity += 0.35 + 0.08/float32(a-b)
		}
		return similarity
	})
}
