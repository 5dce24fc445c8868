package graph

import (
	"slices"

	"featlens/internal/code"
)

// Overrides returns the members that e overrides or implements, at any distance, the
// nearer first. For a type it returns the types that it extends or implements.
func (g *Graph) Overrides(e *code.Entity) []*code.Entity {
	if e.Kind.IsType() {
		return g.supertypes(e.Canonical())
	}
	found := g.namesakesThat(e, func(own, base *ownedMember) bool { return g.mayOverride(own, base) && g.overrides(e, base.entity) })
	if len(found) > 1 {
		lineage := g.Lineage(g.Owner(e))
		// As unsigned, the -1 of a type that isn't inherited comes last.
		distance := func(base *code.Entity) int { return int(uint8(slices.Index(lineage, g.Owner(base)))) }
		slices.SortStableFunc(found, func(a, b *code.Entity) int { return distance(a) - distance(b) })
	}
	return found
}

// OverriddenBy is the reverse of Overrides.
func (g *Graph) OverriddenBy(e *code.Entity) []*code.Entity {
	if e.Kind.IsType() {
		return g.subtypes(e.Canonical())
	}
	return g.namesakesThat(e, func(own, member *ownedMember) bool {
		return g.mayOverride(member, own) && g.overrides(member.entity, e)
	})
}

// overrides reports whether some type has member in the place of base. That type may be
// an heir of member's: in "class Disk extends Files implements Store", Files.save implements Store.save.
func (g *Graph) overrides(member, base *code.Entity) bool {
	owner, super := g.Owner(member), g.Owner(base)
	switch {
	case !super.Kind.IsType() || !g.Linker(member.File).Overrides(member, base):
		return false
	case owner.Kind.IsValue():
		// An object literal implements the type that its variable declares.
		return slices.ContainsFunc(g.Types(owner), func(t *code.Entity) bool { return slices.Contains(g.Lineage(t), super) })
	case g.conforms(owner, super):
		return true
	case owner.Kind != code.Class || slices.Contains(g.Lineage(super), owner):
		return false
	}
	return slices.ContainsFunc(g.descendants(owner), func(heir *code.Entity) bool {
		return g.conforms(heir, super) && g.standIn(heir, base) == member
	})
}

func (g *Graph) isStructural(t *code.Entity) bool {
	isStructural := g.repository.Language(t.File.Path).IsStructural
	return isStructural != nil && t.Kind.IsType() && isStructural(t)
}

// conforms reports whether a value of type t can be used as a super.
func (g *Graph) conforms(t, super *code.Entity) bool {
	if !t.Kind.IsType() {
		return false
	}
	if !g.repository.Language(t.File.Path).Embeds && slices.Contains(g.Lineage(t), super) {
		return true
	}
	if !g.isStructural(super) || g.isStructural(t) {
		return false
	}
	required := g.methods(super)
	return len(required) > 0 && !slices.ContainsFunc(required, func(base *code.Entity) bool { return g.standIn(t, base) == nil })
}

// methods returns a type's own and inherited methods.
func (g *Graph) methods(t *code.Entity) (methods []*code.Entity) {
	for _, ancestor := range g.Lineage(t) {
		for _, member := range g.Members(ancestor) {
			if member.Kind.Callable() && !member.Is(code.Constructor) {
				methods = append(methods, member)
			}
		}
	}
	return methods
}

// standIn returns the member that a value of type t has in the place of base, or nil.
// A class's comes before an interface's, however much nearer that is.
func (g *Graph) standIn(t, base *code.Entity) (found *code.Entity) {
	for _, ancestor := range g.Lineage(t) {
		for _, member := range named(base.Name, g.Members(ancestor), ancestor.Children()) {
			if member != base && !g.Linker(member.File).Overrides(member, base) {
				if g.repository.Language(t.File.Path).Overloads {
					continue
				}
				// A namesake of another shape hides what lies beyond it.
				return found
			}
			if ancestor.Kind == code.Class {
				return member
			} else if found == nil {
				found = member
			}
		}
	}
	return found
}

func named(name string, lists ...[]*code.Entity) (found []*code.Entity) {
	for _, list := range lists {
		for _, e := range list {
			if e.Name == name {
				found = append(found, e)
			}
		}
	}
	return found
}

// heirs returns the types that have t as a direct base.
func (g *Graph) heirs(t *code.Entity) []*code.Entity {
	return memoised(g.directHeirs, t, func(t *code.Entity) (heirs []*code.Entity) {
		workspace := g.workspace(t)
		for file := range filesOf(workspace, workspace.Deriving, g.aliases(t)) {
			for _, e := range file.Entities {
				if e.Kind.IsType() && slices.Contains(g.Bases(e), t) {
					if e.Is(code.Extension) && !g.Owner(e).IsModule() {
						e = g.Owner(e)
					}
					heirs = append(heirs, e)
				}
			}
		}
		return heirs
	})
}

// descendants returns t's heirs, then theirs, and so on.
func (g *Graph) descendants(t *code.Entity) []*code.Entity {
	all, seen := []*code.Entity{t}, map[*code.Entity]bool{t: true}
	for i := 0; i < len(all); i++ {
		for _, heir := range g.heirs(all[i]) {
			if !seen[heir] {
				seen[heir], all = true, append(all, heir)
			}
		}
	}
	return all[1:]
}

func (g *Graph) supertypes(t *code.Entity) []*code.Entity {
	candidates := slices.Clone(g.Lineage(t)[1:])
	if g.repository.Language(t.File.Path).IsStructural != nil {
		for _, method := range g.methods(t) {
			structural := g.namesakesThat(method, func(_, other *ownedMember) bool { return other.isStructural })
			for _, namesake := range append(structural, method) {
				if super := g.Owner(namesake); g.isStructural(super) {
					candidates = append(append(candidates, super), g.descendants(super)...)
				}
			}
		}
	}
	return slices.DeleteFunc(canonical(candidates), func(super *code.Entity) bool { return super == t || !g.conforms(t, super) })
}

func (g *Graph) subtypes(super *code.Entity) []*code.Entity {
	candidates := g.descendants(super)
	if required := g.methods(super); g.isStructural(super) && len(required) > 0 {
		// Whatever conforms has every method, so any one of them finds all.
		for _, namesake := range append(g.namesakes(required[0]), required[0]) {
			candidates = append(append(candidates, g.Owner(namesake)), g.descendants(g.Owner(namesake))...)
		}
	}
	return slices.DeleteFunc(canonical(candidates), func(t *code.Entity) bool { return t == super || !g.conforms(t, super) })
}
