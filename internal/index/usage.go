package index

import (
	"math"
	"math/bits"

	"featlens/internal/code"
)

// What is counted here goes by names, whatever they refer to. That is less exact
// than resolving them, and covers the whole repository without loading a file.

// Usage is how a name is used in the repository.
type Usage struct {
	// Declarations counts the entities of that name, and Readers those that call
	// or read something by it. Regions counts the regions that have a reader.
	Declarations, Readers, Regions int
	// Near sums the readers' nearness.
	Near float32
	// Likeness sums the readers' scores for the query, Cubed their cubes, and
	// BestLikeness is the highest.
	Likeness, Cubed, BestLikeness float32
	// These are the same for their kinship, once Sharing has run. Both sums the products of the two.
	Kinship, KinshipCubed, BestKinship, Both float32
}

// each visits the dictionary's postings for the names, with the last position of each.
func (d *dictionary) each(names *code.TermSet, visit func(position int, list postings)) {
	for k := range d.keys.Len() {
		if position, found := names.Find(d.keys.At(k)); found {
			visit(position, d.at(k))
		}
	}
}

func (p *part) reads(number int, relation byte) bool {
	return p.has(number) && code.Relation(relation) != code.Defines
}

// Usages returns the usage of each of the names' hashes. Best must have run.
func (q *Query) Usages(names []code.Term, nearness func(path string) float32) []Usage {
	set, usages := code.NewTermSet(names), make([]Usage, len(names))
	for i := range q.view.parts {
		p := &q.view.parts[i]
		near := nearness(p.states[0].Path)
		p.shard.declared.each(set, func(position int, list postings) { usages[position].Declarations += p.count(list) })
		p.shard.mentioned.each(set, func(position int, list postings) {
			usage := &usages[position]
			before := usage.Readers
			for number, relation := range list.all {
				if p.reads(number, relation) {
					score := q.scores[i][number]
					usage.Readers++
					usage.Near += near
					usage.Likeness += score
					usage.Cubed += score * score * score
					usage.BestLikeness = max(usage.BestLikeness, score)
					if q.kinships != nil {
						kinship := q.kinships[i][number] / q.bestKinship
						usage.Kinship, usage.KinshipCubed = usage.Kinship+kinship, usage.KinshipCubed+kinship*kinship*kinship
						usage.BestKinship, usage.Both = max(usage.BestKinship, kinship), usage.Both+kinship*score
					}
				}
			}
			usage.Regions += min(usage.Readers-before, 1)
		})
	}
	for i, name := range names {
		last, _ := set.Find(name)
		usages[i] = usages[last]
	}
	return usages
}

// Sharing returns up to limit functions, other than own, that read most of the names. Their kinship is the sum,
// for each name that they read, of 1 / log(2 + its readers).
func (q *Query) Sharing(names []code.Term, own *code.Entity, limit int) []Hit {
	parts := q.view.parts
	lists, weights := make([]postings, 0, len(parts)*len(names)), make([]float32, len(names))
	for i := range parts {
		for n, name := range names {
			lists = append(lists, parts[i].shard.mentioned.find(name))
			weights[n] += float32(parts[i].count(lists[len(lists)-1]))
		}
	}
	for n, readers := range weights {
		weights[n] = float32(1 / math.Log(2+float64(readers)))
	}
	best, kinships := NewTop[Hit](limit), make([][]float32, len(parts))
	for i := range parts {
		p := &parts[i]
		isOwnRegion := p.region == q.view.snapshot.slots[own.File.Path].region
		kinships[i] = make([]float32, len(p.shard.entities)/entityBytes)
		for n, list := range lists[i*len(names):][:len(names)] {
			for number, relation := range list.all {
				if p.reads(number, relation) {
					kinships[i][number] += weights[n]
				}
			}
		}
		for number, kinship := range kinships[i] {
			if kinship == 0 || kinship <= best.floor && !isOwnRegion {
				continue
			}
			// What stands around own, or within it, reads what it does.
			if hit := p.hit(number); hit.Path == own.File.Path && own.Overlaps(own.File.Entities[hit.Index]) {
				kinships[i][number] = 0
			} else if q.bestKinship = max(q.bestKinship, kinship); hit.Kind.Callable() {
				best.Offer(hit, kinship)
			}
		}
	}
	if q.bestKinship > 0 {
		q.kinships = kinships
	}
	return best.Sorted()
}

// Leaders is how many of the first names ReadTogether compares the others with.
const Leaders = 16

// ReadTogether returns, for each name, how many entities read both it and each of
// the first Leaders names.
func (v *View) ReadTogether(names []code.Term) [][Leaders]int32 {
	set, counts := code.NewTermSet(names), make([][Leaders]int32, len(names))
	leading := make([]uint16, len(names))
	for i, name := range names[:min(len(names), Leaders)] {
		last, _ := set.Find(name)
		leading[last] |= 1 << i
	}
	type found struct {
		position int
		list     postings
	}
	var lists []found
	var leadersRead []uint16
	for i := range v.parts {
		p := &v.parts[i]
		lists, leadersRead = lists[:0], append(leadersRead[:0], make([]uint16, len(p.shard.entities)/entityBytes)...)
		p.shard.mentioned.each(set, func(position int, list postings) {
			lists = append(lists, found{position, list})
			for number, relation := range list.all {
				if p.reads(number, relation) {
					leadersRead[number] |= leading[position]
				}
			}
		})
		for _, each := range lists {
			for number, relation := range each.list.all {
				for rest := leadersRead[number]; rest != 0 && p.reads(number, relation); rest &= rest - 1 {
					counts[each.position][bits.TrailingZeros16(rest)]++
				}
			}
		}
	}
	for i, name := range names {
		last, _ := set.Find(name)
		counts[i] = counts[last]
	}
	return counts
}
