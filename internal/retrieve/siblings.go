package retrieve

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/forest"
)

// findSiblings looks for the types like the target's class in its file, in the kindred files, among those that the
// requirement names, and among those with a method of the target's name.
func (s *search) findSiblings() {
	if s.class == nil {
		return
	}
	var types []*code.Entity
	add := func(entities ...*code.Entity) {
		for _, e := range entities {
			if e != nil && e.Kind.IsType() && !e.Is(code.Hidden|code.Anonymous) && e != s.class && !slices.Contains(types, e) &&
				s.isTest(e) == s.isTest(s.Target) && !slices.Contains(s.graph.Lineage(s.class), e) {
				types = append(types, e)
			}
		}
	}
	add(firstOf(s.Target.File.Module().Children(), ownMembersKept)...)
	for _, file := range s.kin.files {
		add(firstOf(file.Children(), closeMembersKept)...)
	}
	named := map[*code.Entity]float32{}
	for _, m := range s.named {
		add(m.entity)
		named[m.entity] = m.certainty
	}
	for _, hit := range bestOf(s.view.Declared(s.Target.Name), namesakeVoters, s.hitNearness) {
		add(s.graph.Owner(s.view.Entity(hit)))
	}
	ownBases := s.graph.Lineage(s.class)[1:]
	likeness := func(t *code.Entity) float32 {
		hasBody := func(e *code.Entity) bool { return e.Kind.Callable() && !e.Is(code.Stub|code.Generated) }
		members := s.graph.Members(t)
		if !slices.ContainsFunc(members, hasBody) {
			return 0
		}
		hasMethod := slices.ContainsFunc(members, func(e *code.Entity) bool { return e.Name == s.Target.Name && hasBody(e) })
		sharesBase := len(ownBases) > 0 && slices.Contains(s.graph.Lineage(t), ownBases[0])
		ending := min(float32(sharedSuffix(t.Name, s.class.Name))/8, 1)
		return (1.5*forest.Flag(hasMethod) + forest.Flag(sharesBase) + ending + overlap(t.Terms.Name, s.class.Terms.Name) + named[t] +
			pathLikeness(t.File.Path, s.Target.File.Path)) / 6.5
	}
	const least = 0.2
	for _, t := range sortedBest(types, siblingsKept+1, likeness) {
		if sibling := (ranked{t, likeness(t)}); sibling.likeness >= least {
			s.kin.siblings = append(s.kin.siblings, sibling)
		}
	}
	if s.class.IsPlanned() {
		s.findBase(types, named)
	}
	s.kin.siblings = firstOf(slices.DeleteFunc(s.kin.siblings, func(t ranked) bool { return t.Entity == s.kin.base }), siblingsKept)
}

// findBase takes the base that most of the siblings have. With none, it takes a type that leaves the
// target's method to be written, and that the requirement names or the new class's name ends with.
func (s *search) findBase(types []*code.Entity, named map[*code.Entity]float32) {
	votes, all := map[*code.Entity]float32{}, float32(0)
	var bases []*code.Entity
	for _, sibling := range s.kin.siblings {
		all += sibling.likeness
		for _, base := range s.graph.Bases(sibling.Entity) {
			votes[base], bases = votes[base]+sibling.likeness, append(bases, base)
		}
	}
	for _, sibling := range s.kin.siblings {
		if votes[sibling.Entity] > 0 {
			votes[sibling.Entity] += sibling.likeness
		}
	}
	best := sortedBest(bases, 1, func(base *code.Entity) float32 { return votes[base] * forest.Flag(2*votes[base] >= all) })
	if len(best) == 0 {
		best = sortedBest(types, 1, func(t *code.Entity) float32 {
			isLeft := slices.ContainsFunc(s.graph.Members(t), func(e *code.Entity) bool { return e.Name == s.Target.Name && e.Is(code.Stub) })
			return forest.Flag(isLeft) * (named[t] + forest.Flag(strings.HasSuffix(s.class.Name, t.Name)))
		})
	}
	s.kin.base = cmp.Or(best...)
}

// siblingMethods returns how the siblings of a new class do what the target will.
func (s *search) siblingMethods() (methods []*code.Entity) {
	for _, sibling := range s.kin.siblings {
		methods = append(methods, sortedBest(s.graph.Members(sibling.Entity), 1, func(e *code.Entity) float32 {
			return forest.Flag(e.Kind.Callable() && e.BodyRefs() > 0 && e.End-e.Start < 2*maxExampleLines) * (s.role(e) + forest.Flag(e.Name == s.Target.Name))
		})...)
	}
	return methods
}

// isSiblingsOwn reports whether a new class's counterpart uses a member of its own class, as Mail.send does Mail.config. The
// new class will have its own, and where there are dozens of counterparts theirs would fill the answer.
func (s *search) isSiblingsOwn(v *voter, used *code.Entity) bool {
	if s.class == nil || !s.class.IsPlanned() || v.Name != s.Target.Name {
		return false
	}
	owner := s.graph.Owner(used)
	return owner == s.graph.Owner(v.Entity) && owner.Kind.IsType() && s.reach(owner).inherited == 0
}
