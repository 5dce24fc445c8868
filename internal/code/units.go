package code

import (
	"fmt"
	"slices"
	"strings"
)

// A unit is a function with no top-level name: one that is nested in another, or a
// callback such as a route's handler or a test. It has the flag Local.

// Holds reports whether the other entity is declared within e, at any depth.
func (e *Entity) Holds(other *Entity) bool {
	for other = other.Enclosing(); other != nil && other != e; {
		other = other.Enclosing()
	}
	return other != nil
}

// Overlaps reports whether the two are one entity, or one is a unit within the other.
func (e *Entity) Overlaps(other *Entity) bool {
	return e == other || other.Is(Local) && e.Kind != Module && !e.Kind.IsType() && e.Holds(other) ||
		e.Is(Local) && other.Kind != Module && !other.Kind.IsType() && other.Holds(e)
}

// IsNested reports whether e is a unit within another function, whose references include its own.
func (e *Entity) IsNested() bool { return e.Is(Local) && e.Enclosing().Kind.Callable() }

// IsWrapper reports whether e stands for something that only holds other code, as a suite of tests or an inline module does.
// Such an entity is a Type with no members of its own.
func (e *Entity) IsWrapper() bool { return e.Kind == Type && e.Is(Anonymous|Inline) }

// IsInScopeOf reports whether the body of from can name the unit e.
func (e *Entity) IsInScopeOf(from *Entity) bool {
	if from.IsPlanned() {
		// It will stand at the end of its owner's own block, and inner blocks end earlier.
		return e.File == from.File && e.Scope != Span{} && e.Enclosing().Holds(from) && e.Scope.End >= e.Enclosing().Body.End
	}
	return e.File == from.File && from.Whole != Span{} && e.Scope.Contains(from.Whole)
}

// Label names a callback after what it is passed to, and after its title if it has one:
// `router.get("/users")`, `it("adds the tax")` or `useEffect callback`.
func Label(callee, title string) string {
	const longest = 80
	if title == "" {
		return callee + " callback"
	}
	return fmt.Sprintf(`%s("%.*s")`, callee, longest, strings.Join(strings.Fields(title), " "))
}

// IsLabel reports whether a name holds a Label, which may have any text in it.
func IsLabel(name string) bool {
	return strings.Contains(name, `("`) || strings.Contains(name, " callback")
}

// Unnumbered returns a name without the number that sets it apart from a sibling's.
func Unnumbered(name string) string {
	if label, isNumbered := strings.CutSuffix(strings.TrimRight(name, "0123456789"), " #"); isNumbered {
		return label
	}
	return name
}

// Callee returns the part of an anonymous unit's name that says what it is passed to.
func (e *Entity) Callee() string { return e.Name[:max(strings.IndexAny(e.Name, "( "), 0)] }

type label struct {
	parent int32
	name   string
}

// Distinguish returns the label of an anonymous entity, with a number if the parent has one like it
// already. The number depends on the entity's siblings alone, so masking a body never changes it.
func (b *Builder) Distinguish(parent *Entity, name string) string {
	key := label{parent.Index, name}
	if b.labels[key]++; b.labels[key] > 1 {
		return fmt.Sprint(name, " #", b.labels[key])
	}
	return name
}

// RefersTo reports whether one of the entity's references ends in one of the names, whatever it resolves to.
func (e *Entity) RefersTo(names ...string) bool {
	return slices.ContainsFunc(e.Refs, func(ref Ref) bool { return slices.Contains(names, e.File.Exprs[ref.Expr].Name) })
}
