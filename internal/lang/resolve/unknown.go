// Package resolve holds what the linkers of all languages need.
package resolve

import (
	"slices"
	"strings"

	"featlens/internal/lang"
)

// Unknowns collects the answer to Linker.Unresolved, sorted and with each name once.
type Unknowns []lang.Unknown

// Add records a name, unless it is empty. One certain use makes the name certain.
func (u *Unknowns) Add(name string, certain bool) {
	i, found := slices.BinarySearchFunc(*u, name, func(have lang.Unknown, name string) int { return strings.Compare(have.Name, name) })
	if found {
		(*u)[i].Certain = (*u)[i].Certain || certain
	} else if name != "" {
		*u = slices.Insert(*u, i, lang.Unknown{Name: name, Certain: certain})
	}
}
