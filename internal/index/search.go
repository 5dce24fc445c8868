package index

import (
	"cmp"
	"math"
	"slices"

	"featlens/internal/code"
)

// Query is a bag of terms, with what the repository's statistics say of each.
type Query struct {
	Terms []code.Term
	// Rarity is each term's inverse document frequency.
	Rarity []float32
	// Boosts holds each term's weight in the query.
	Boosts []float32
	// Counts holds how many entities have each term.
	Counts []int

	view *View
	// averageLength is the mean number of terms in an entity.
	averageLength float32
	// lists holds each part's postings for each term.
	lists []postings
	// scores holds each part's BM25 score for each entity, once Best has run.
	scores [][]float32
	// kinships is the same for Sharing, and bestKinship the highest of them.
	kinships    [][]float32
	bestKinship float32
}

// Query prepares a search for distinct terms, each with a weight.
func (v *View) Query(terms []code.Term, boosts []float32) *Query {
	q := &Query{Terms: terms, Rarity: make([]float32, len(terms)), view: v, Boosts: boosts}
	q.lists, q.averageLength = make([]postings, 0, len(terms)*len(v.parts)), float32(v.terms+1)/float32(v.entities+1)
	q.Counts = make([]int, len(terms))
	for i := range v.parts {
		p := &v.parts[i]
		for t, term := range terms {
			list := p.shard.terms.find(term)
			q.lists = append(q.lists, list)
			q.Counts[t] += p.count(list)
		}
	}
	for t, count := range q.Counts {
		q.Rarity[t] = float32(math.Log(1 + (float64(v.entities-count)+0.5)/(float64(count)+0.5)))
	}
	return q
}

func (p *part) count(list postings) (count int) {
	if p.skipTo == 0 {
		for _, b := range list {
			count += int(^b >> 7) // The last byte of each varint.
		}
		return count
	}
	for number := range list.all {
		if p.has(number) {
			count++
		}
	}
	return count
}

// frequency is what one occurrence in each field counts for.
var frequency = [4]float32{InName: 3, InSignature: 1.2, InDoc: 1, InBody: 0.7}

// Score returns the BM25 score of the term at the position, in a field of an
// entity with that many terms.
func (q *Query) Score(position int, field Field, length int) float32 {
	const k1, b = 1.2, 0.6
	tf := frequency[field]
	return q.Boosts[position] * q.Rarity[position] * tf * (k1 + 1) / (tf + k1*(1-b+b*float32(length)/q.averageLength))
}

// Matches are the best entities for a query, in four ways.
type Matches struct {
	// Entities and Callables go by BM25.
	Entities, Callables []Hit
	// Names goes by how much of an entity's name the query spells out.
	Names []Hit
	// Containers are the types and modules among those, whatever their folders.
	Containers []Hit
}

// Best returns up to limit matches of each sort. Favour scales the scores of the
// folder that a path is in.
func (q *Query) Best(limit int, favour func(path string) float32) Matches {
	entities, callables, names, containers := NewTop[Hit](limit), NewTop[Hit](limit), NewTop[Hit](limit), NewTop[Hit](limit)
	type tally struct{ score, nameRarity, nameTerms float32 }
	var tallies []tally
	q.scores = make([][]float32, len(q.view.parts))
	for i := range q.view.parts {
		p := &q.view.parts[i]
		described := p.shard.entities
		tallies = append(tallies[:0], make([]tally, len(described)/entityBytes)...)
		for t, list := range q.lists[i*len(q.Terms):][:len(q.Terms)] {
			for number, field := range list.all {
				sum := &tallies[number]
				sum.score += q.Score(t, Field(field), int(described[entityBytes*number+1]))
				if Field(field) == InName {
					sum.nameRarity += q.Rarity[t] * q.Boosts[t]
					sum.nameTerms++
				}
			}
		}
		factor := favour(p.states[0].Path)
		offer := func(to *Top[Hit], number int, score float32) {
			if score *= factor; score > to.floor {
				hit := p.hit(number)
				hit.Score = score
				to.Offer(hit, score)
			}
		}
		q.scores[i] = make([]float32, len(tallies))
		for number, sum := range tallies {
			if sum.score == 0 || !p.has(number) {
				continue
			}
			q.scores[i][number] = sum.score
			kind := described[entityBytes*number]
			if kind&testBit != 0 && !q.view.scope.WithTests && !q.view.scope.OnlyTests {
				continue
			}
			if code.Kind(kind & kindBits).Callable() {
				offer(callables, number, sum.score)
			}
			if kind&hiddenBit != 0 {
				continue
			}
			if offer(entities, number, sum.score); sum.nameTerms > 0 {
				covered := sum.nameTerms / float32(described[entityBytes*number+2])
				offer(names, number, (sum.nameRarity+0.2*sum.score)*covered)
				if code.Kind(kind).IsType() || code.Kind(kind) == code.Module {
					offer(containers, number, sum.nameRarity*covered/factor)
				}
			}
		}
	}
	return Matches{entities.Sorted(), callables.Sorted(), names.Sorted(), containers.Sorted()}
}

// Top keeps the best of many items; of equal ones, the earlier.
type Top[T any] struct {
	limit int
	items []scored[T]
	// floor is what an item must beat to have a chance.
	floor float32
}

type scored[T any] struct {
	item  T
	score float32
}

// NewTop returns a Top that keeps limit items.
func NewTop[T any](limit int) *Top[T] { return &Top[T]{limit: limit} }

// Wants reports whether an item with the score would have a chance.
func (t *Top[T]) Wants(score float32) bool { return score > t.floor }

// Offer adds an item if it has a chance. One that scores nothing has none.
func (t *Top[T]) Offer(item T, score float32) {
	if score <= t.floor {
		return
	}
	if t.items = append(t.items, scored[T]{item, score}); len(t.items)/2 > t.limit {
		t.trim()
	}
}

func (t *Top[T]) trim() {
	slices.SortStableFunc(t.items, func(a, b scored[T]) int { return cmp.Compare(b.score, a.score) })
	if len(t.items) > t.limit {
		t.floor, t.items = t.items[t.limit].score, t.items[:t.limit]
	}
}

// Sorted returns the items, best first.
func (t *Top[T]) Sorted() []T {
	t.trim()
	items := make([]T, len(t.items))
	for i, each := range t.items {
		items[i] = each.item
	}
	return items
}
