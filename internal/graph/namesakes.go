package graph

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// memberName is a name in one language.
type memberName struct {
	language *lang.Language
	name     string
}

// ownedMember remembers what is asked of a member's owner. A generated client has a thousand
// methods called "list", and a map of the repository compares each with all the others.
type ownedMember struct {
	entity, owner *code.Entity
	isStructural  bool
	// reach is the lineage of the owner and of its descendants, or nil until that is needed.
	reach []*code.Entity
}

func (g *Graph) owned(e *code.Entity) *ownedMember {
	owner := g.Owner(e)
	return &ownedMember{entity: e, owner: owner, isStructural: g.isStructural(owner)}
}

// namesakes returns the members of other types that are called as the member e is.
func (g *Graph) namesakes(e *code.Entity) []*code.Entity {
	return g.namesakesThat(e, func(_, _ *ownedMember) bool { return true })
}

func (g *Graph) namesakesThat(e *code.Entity, keep func(own, other *ownedMember) bool) (found []*code.Entity) {
	isMember := func(e *code.Entity) bool {
		return !e.Kind.IsType() && !e.Is(code.Constructor) && (e.Index != 0 && !e.Enclosing().IsModule() || e.Receiver != "")
	}
	if !isMember(e) {
		return nil
	}
	key := memberName{g.repository.Language(e.File.Path), e.Name}
	named, known := g.membersNamed[key]
	if !known {
		workspace := g.repository.Workspace(key.language)
		for _, path := range workspace.Declaring(e.Name) {
			for _, other := range workspace.File(path).Entities {
				if other.Name == e.Name && isMember(other) && (key.language.Overloads || other.Canonical() == other) {
					named = append(named, g.owned(other))
				}
			}
		}
		g.membersNamed[key] = named
	}
	own := g.owned(e)
	for _, other := range named {
		if other.owner != own.owner && keep(own, other) {
			found = append(found, other.entity)
		}
	}
	return found
}

// mayOverride is a quick test that every override passes, and most other pairs of namesakes fail.
func (g *Graph) mayOverride(member, base *ownedMember) bool {
	if base.isStructural || member.owner.Kind.IsValue() {
		return true
	}
	if member.reach == nil {
		member.reach = slices.Clone(g.Lineage(member.owner))
		if member.owner.Kind == code.Class {
			for _, heir := range g.descendants(member.owner) {
				member.reach = append(member.reach, g.Lineage(heir)...)
			}
		}
	}
	return slices.Contains(member.reach, base.owner)
}
