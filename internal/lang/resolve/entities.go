package resolve

import (
	"cmp"
	"slices"

	"featlens/internal/code"
)

// Distinct keeps the first of each repeated item, and drops zero ones. It reuses the list.
func Distinct[T comparable](items []T) []T {
	var zero T
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated || item == zero
	})
}

// OnePerTarget joins the links to each entity, whose relation is settled by merge, though
// one in the body always wins over one in the signature. It reuses the list.
func OnePerTarget(links []code.Link, merge func(earlier, later code.Relation) code.Relation) []code.Link {
	kept, positions := links[:0], make(map[*code.Entity]int, len(links))
	for _, link := range links {
		switch i, repeated := positions[link.To]; {
		case !repeated:
			positions[link.To], kept = len(kept), append(kept, link)
		case kept[i].Relation == code.Declares:
			kept[i].Relation = link.Relation
		case link.Relation != code.Declares:
			kept[i].Relation = merge(kept[i].Relation, link.Relation)
		}
	}
	return kept
}

// ByPlace orders entities by their file and their position in it.
func ByPlace(a, b *code.Entity) int {
	return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
}
