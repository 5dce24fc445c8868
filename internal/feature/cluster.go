package feature

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"featlens/internal/code"
	"featlens/internal/embed"
)

// limits says when agglomeration stops.
type limits struct {
	sizes         []int // of each item
	maxSize       int
	minSimilarity float32
	clusters      int
	// sizePenalty is taken off a merge's similarity for each unit of the merged
	// size, so that lone items find a home before large clusters grow.
	sizePenalty float32
}

func agglomerateFunctions(functions []*code.Entity, vectors []embed.Vector) [][]int {
	similarity := functionSimilarity(functions, vectors)
	return agglomerate(similarity, limits{
		sizes: slices.Repeat([]int{1}, similarity.n), maxSize: 9, minSimilarity: -1,
		clusters: int(math.Round(float64(similarity.n) / meanSize)), sizePenalty: 0.015,
	})
}

// agglomerate clusters by average linkage, overwriting the matrix and the sizes.
// Ties go to the earlier items.
func agglomerate(similarity matrix, limit limits) [][]int {
	clusters := make([][]int, similarity.n)
	for i := range clusters {
		clusters[i] = []int{i}
	}
	type merge struct {
		with  int
		score float32
	}
	best := make([]merge, similarity.n)
	findBest := func(a int) {
		best[a] = merge{-1, limit.minSimilarity}
		for b := range clusters {
			size := limit.sizes[a] + limit.sizes[b]
			score := similarity.at(a, b) - limit.sizePenalty*float32(size)
			if score > best[a].score && b != a && clusters[b] != nil && size <= limit.maxSize {
				best[a] = merge{b, score}
			}
		}
	}
	for a := range clusters {
		findBest(a)
	}
	for count := similarity.n; count > limit.clusters; count-- {
		a := -1
		for i := range clusters {
			if clusters[i] != nil && best[i].with >= 0 && (a < 0 || best[i].score > best[a].score) {
				a = i
			}
		}
		if a < 0 {
			break
		}
		b := best[a].with
		share := float32(len(clusters[a])) / float32(len(clusters[a])+len(clusters[b]))
		for other := range clusters {
			similarity.set(a, other, share*similarity.at(a, other)+(1-share)*similarity.at(b, other))
		}
		clusters[a], clusters[b] = append(clusters[a], clusters[b]...), nil
		limit.sizes[a] += limit.sizes[b]
		// The merged cluster is no more similar to any other than its parts were, so only
		// those whose best partner was a or b need a new one.
		for i := range clusters {
			if clusters[i] != nil && (best[i].with == a || best[i].with == b) {
				findBest(i)
			}
		}
	}
	return inOrder(slices.DeleteFunc(clusters, func(cluster []int) bool { return cluster == nil }))
}

func inOrder(clusters [][]int) [][]int {
	for _, cluster := range clusters {
		slices.Sort(cluster)
	}
	slices.SortFunc(clusters, func(a, b []int) int { return a[0] - b[0] })
	return clusters
}

// leiden clusters the graph of nearest neighbours, raising the resolution until
// the clusters average no more than meanSize.
func leiden(functions []*code.Entity, vectors []embed.Vector) [][]int {
	const neighbours = 5
	similarity := paperSimilarity(functions, vectors)
	nearest := simple.NewWeightedUndirectedGraph(0, 0)
	others := make([]int, similarity.n)
	for a := range similarity.n {
		nearest.AddNode(simple.Node(a))
		others[a] = a
	}
	for a := range similarity.n {
		slices.SortFunc(others, func(x, y int) int { return cmp.Or(cmp.Compare(similarity.at(a, y), similarity.at(a, x)), x-y) })
		for _, b := range others[:min(neighbours, len(others))] {
			// Whole weights sum exactly, so the library's map order can't change the result.
			if weight := math.Round(1000 * float64(similarity.at(a, b))); b != a && weight > 0 {
				nearest.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(a), T: simple.Node(b), W: weight})
			}
		}
	}
	var clusters [][]int
	wanted := int(math.Round(float64(similarity.n) / meanSize))
	for resolution := 1.0; resolution <= 16 && len(clusters) < wanted || clusters == nil; resolution *= 2 {
		clusters = nil
		for _, nodes := range community.Leiden(nearest, resolution, rand.NewPCG(1, 1)).Communities() {
			var cluster []int
			for _, node := range nodes {
				cluster = append(cluster, int(node.ID()))
			}
			if cluster != nil {
				clusters = append(clusters, cluster)
			}
		}
	}
	return inOrder(clusters)
}
