package index

import (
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
}

// nameSet finds a name's position in a list, and rejects most others at once.
type nameSet struct {
	maybe     [1 << 10]uint64
	positions map[code.Term]int
}

func newNameSet(names []code.Term) *nameSet {
	s := &nameSet{positions: make(map[code.Term]int, len(names))}
	for i, name := range names {
		s.positions[name] = i
		s.maybe[name>>22] |= 1 << (name & 63)
	}
	return s
}

// each visits the dictionary's postings for the names, with the last position of each.
func (s *nameSet) each(d *dictionary, visit func(position int, list postings)) {
	for k := range d.size() {
		if key := d.key(k); s.maybe[key>>22]&(1<<(key&63)) != 0 {
			if position, known := s.positions[key]; known {
				visit(position, d.at(k))
			}
		}
	}
}

func (p *part) reads(number int, relation byte) bool {
	return p.has(number) && code.Relation(relation) != code.Defines
}

// Usages returns the usage of each of the names' hashes. Best must have run.
func (q *Query) Usages(names []code.Term, nearness func(path string) float32) []Usage {
	set, usages := newNameSet(names), make([]Usage, len(names))
	for i := range q.view.parts {
		p := &q.view.parts[i]
		near := nearness(p.states[0].Path)
		set.each(&p.shard.declared, func(position int, list postings) { usages[position].Declarations += p.count(list) })
		set.each(&p.shard.mentioned, func(position int, list postings) {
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
				}
			}
			usage.Regions += min(usage.Readers-before, 1)
		})
	}
	for i, name := range names {
		usages[i] = usages[set.positions[name]]
	}
	return usages
}

// Leaders is how many of the first names ReadTogether compares the others with.
const Leaders = 16

// ReadTogether returns, for each name, how many entities read both it and each of
// the first Leaders names.
func (v *View) ReadTogether(names []code.Term) [][Leaders]int32 {
	set, counts := newNameSet(names), make([][Leaders]int32, len(names))
	leading := make([]uint16, len(names))
	for i, name := range names[:min(len(names), Leaders)] {
		leading[set.positions[name]] |= 1 << i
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
		set.each(&p.shard.mentioned, func(position int, list postings) {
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
		counts[i] = counts[set.positions[name]]
	}
	return counts
}
