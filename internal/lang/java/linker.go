package java

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// linker memoises what one query learns. No entry depends on the order in which
// it was asked for.
type linker struct {
	workspace *lang.Workspace

	byClass    map[string][]string
	declaring  map[string][]string
	packages   map[string]bool
	builds     map[string]*build
	buildNames map[string][]*build

	names       map[nameKey]*typ
	members     map[*code.Entity]map[string][]*code.Entity
	bases       map[hierarchyKey][]*typ
	hierarchies map[hierarchyKey]*hierarchy
	meanings    map[exprKey]meaning
	reachable   map[[2]*code.File]bool
}

func link(workspace *lang.Workspace) lang.Linker {
	return &linker{
		workspace:   workspace,
		declaring:   map[string][]string{},
		packages:    map[string]bool{},
		builds:      map[string]*build{},
		names:       map[nameKey]*typ{},
		members:     map[*code.Entity]map[string][]*code.Entity{},
		bases:       map[hierarchyKey][]*typ{},
		hierarchies: map[hierarchyKey]*hierarchy{},
		meanings:    map[exprKey]meaning{},
		reachable:   map[[2]*code.File]bool{},
	}
}

// Name implements lang.Linker. A file is named like the class that it is for.
func (l *linker) Name(e *code.Entity) string {
	name := e.LocalName()
	if e.Index == 0 {
		name = e.Name
	}
	if e.File.Package == "" {
		return name
	}
	return e.File.Package + "." + name
}

// Owner implements lang.Linker.
func (l *linker) Owner(e *code.Entity) *code.Entity { return e.Enclosing() }

// Members implements lang.Linker.
func (l *linker) Members(e *code.Entity) []*code.Entity {
	var members entitySet
	for _, member := range e.Children() {
		members.add(l.representative(member))
	}
	return members.list
}

// representative returns the one member that stands for all with e's qualified
// name: overloads, and a field and its accessor. It is the most accessible one,
// so that whoever may use any of them may use it, and else the canonical one.
func (l *linker) representative(e *code.Entity) *code.Entity {
	if e == nil || e.Index == 0 {
		return e
	}
	namesakes := l.named(e.Enclosing(), e.Name)
	if len(namesakes) == 0 {
		return e
	}
	rank := func(e *code.Entity) int {
		if e.Is(code.Stub) {
			return 2 * openness(e)
		}
		return 2*openness(e) + 1
	}
	return slices.MaxFunc(namesakes[:min(len(namesakes), mostOverloads)], func(a, b *code.Entity) int { return rank(a) - rank(b) })
}

// entitySet is a list of the repository's entities with no duplicates.
type entitySet struct {
	list []*code.Entity
	seen map[*code.Entity]bool
}

func (s *entitySet) add(e *code.Entity) {
	if e == nil || isOutline(e) || s.seen[e] {
		return
	}
	if s.seen == nil {
		s.seen = map[*code.Entity]bool{}
	}
	s.seen[e], s.list = true, append(s.list, e)
}

func (s *entitySet) addClassesIn(t *typ) {
	if t.is(declared) {
		s.add(t.class)
	}
	if t != nil {
		for _, arg := range t.args {
			s.addClassesIn(arg)
		}
	}
}

// Bases implements lang.Linker.
func (l *linker) Bases(class *code.Entity) []*code.Entity {
	var bases entitySet
	for _, base := range l.supertypes(class, finalRound) {
		if base.is(declared) && base.class != class {
			bases.add(base.class)
		}
	}
	return bases.list
}

// Uses implements lang.Linker.
func (l *linker) Uses(e *code.Entity) (links []code.Link) {
	positions := make(map[*code.Entity]int, len(e.Refs))
	for _, ref := range e.Refs {
		used := l.evaluate(e.File, ref.Expr).entity
		if used == nil || isOutline(used) {
			continue
		}
		link := code.Link{To: l.representative(used), Relation: ref.Relation}
		switch {
		case link.To.Kind.Callable():
			link.Relation = code.Calls
		case link.To.Kind.IsValue() && link.Relation == code.Calls:
			link.Relation = code.Uses
		}
		if i, seen := positions[link.To]; seen {
			links[i].Relation = max(links[i].Relation, link.Relation)
		} else {
			positions[link.To] = len(links)
			links = append(links, link)
		}
	}
	return links
}

// Types implements lang.Linker.
func (l *linker) Types(e *code.Entity) []*code.Entity {
	var types entitySet
	types.addClassesIn(l.typeOf(e.File, e.Type))
	return types.list
}

// ParamTypes implements lang.Linker.
func (l *linker) ParamTypes(callable *code.Entity) []*code.Entity {
	var types entitySet
	for _, param := range callable.Params {
		types.addClassesIn(l.typeOf(callable.File, param.Type))
	}
	return types.list
}
