package java

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// linker memoises what one query learns. No entry depends on the order in which
// it was asked for.
type linker struct {
	workspace *lang.Workspace

	byClass      map[string][]string
	packages     resolve.Memo[string, bool]
	builds       resolve.Memo[string, *build]
	everyBuild   []*build
	buildNames   resolve.Memo[string, []*build]
	dependencies resolve.Memo[reachKey, []string]
	reaches      resolve.Memo[reachKey, reach]

	names       resolve.Memo[nameKey, *typ]
	members     resolve.Memo[*code.Entity, map[string][]*code.Entity]
	bases       resolve.Memo[hierarchyKey, []*typ]
	hierarchies resolve.Memo[hierarchyKey, *hierarchy]
	meanings    resolve.Memo[exprKey, meaning]
	reachable   resolve.Memo[[2]*code.File, bool]
}

func link(workspace *lang.Workspace) lang.Linker { return &linker{workspace: workspace} }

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
func (l *linker) Members(e *code.Entity) (members []*code.Entity) {
	for _, member := range e.Children() {
		members = append(members, l.representative(member))
	}
	return inRepository(members)
}

// representative returns the one member that stands for all with e's qualified
// name: overloads, and a field and its accessor. It is the most accessible one,
// so Usable holds for it if it does for any. Among equals, the first with a body wins.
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

// inRepository keeps each of the repository's entities once. It reuses the list.
func inRepository(entities []*code.Entity) []*code.Entity {
	return slices.DeleteFunc(resolve.Distinct(entities), isOutline)
}

// appendClasses adds the classes in a type and in its arguments.
func appendClasses(classes []*code.Entity, t *typ) []*code.Entity {
	if t.is(declared) {
		classes = append(classes, t.class)
	}
	if t != nil {
		for _, arg := range t.args {
			classes = appendClasses(classes, arg)
		}
	}
	return classes
}

// Bases implements lang.Linker.
func (l *linker) Bases(class *code.Entity) (bases []*code.Entity) {
	for _, base := range l.supertypes(class, finalRound) {
		if base.is(declared) && base.class != class {
			bases = append(bases, base.class)
		}
	}
	return inRepository(bases)
}

// Uses implements lang.Linker.
func (l *linker) Uses(e *code.Entity) (links []code.Link) {
	for _, ref := range e.Refs {
		used := l.evaluate(e.File, ref.Expr).entity
		if used == nil || isOutline(used) {
			continue
		}
		link := code.Link{To: l.representative(used), Relation: ref.Relation}
		switch {
		case link.Relation == code.Declares:
		case link.To.Kind.Callable():
			link.Relation = code.Calls
		case link.To.Kind.IsValue() && link.Relation == code.Calls:
			link.Relation = code.Uses
		}
		links = append(links, link)
	}
	return resolve.OnePerTarget(links, func(earlier, later code.Relation) code.Relation { return max(earlier, later) })
}

// Types implements lang.Linker.
func (l *linker) Types(e *code.Entity) []*code.Entity {
	return inRepository(appendClasses(nil, l.typeOf(e.File, e.Type)))
}

// ParamTypes implements lang.Linker.
func (l *linker) ParamTypes(callable *code.Entity) (classes []*code.Entity) {
	for _, param := range callable.Params {
		classes = appendClasses(classes, l.typeOf(callable.File, param.Type))
	}
	return inRepository(classes)
}
