package java

import (
	"slices"

	"featlens/internal/code"
)

// Overrides implements lang.Linker. Fields and static methods hide, and don't override.
func (l *linker) Overrides(member, base *code.Entity) bool {
	class := member.Enclosing()
	if !member.Kind.Callable() && !member.Is(flagComponent) || !base.Kind.Callable() ||
		member.Is(code.Static|flagPrivate) || base.Is(code.Static) || !isInherited(base, class) {
		return false
	}
	return slices.EqualFunc(member.Params, base.Params, func(own, inherited code.Param) bool {
		theirs := l.memberType(classType(class), base, inherited.Type)
		// Only an heir of the class knows the argument for this type variable.
		isOpen := theirs.is(variable) && theirs.class == base.Enclosing()
		return isOpen || eraseAlike(l.typeOf(member.File, own.Type), theirs)
	})
}

// eraseAlike reports whether two types may have one erasure, which an unknown type has with any.
func eraseAlike(a, b *typ) bool {
	erase := func(t *typ) *typ {
		for t.is(variable) || t.is(intersection) {
			if len(t.args) == 0 {
				return builtin("Object")
			}
			t = t.args[0]
		}
		return t
	}
	switch a, b = erase(a), erase(b); {
	case a == nil || b == nil:
		return true
	case a.is(array) || b.is(array):
		return a.form == b.form && eraseAlike(a.arg(0), b.arg(0))
	}
	return a.name == b.name && a.class == b.class
}

// Selects implements lang.Linker.
func (l *linker) Selects(from, overload *code.Entity) bool {
	if !overload.Kind.Callable() || len(l.named(overload.Enclosing(), overload.Name)) < 2 {
		return true
	}
	isUndecided := true
	for _, ref := range from.Refs {
		if used := l.evaluate(from.File, ref.Expr).entity; used == overload {
			return true
		} else if used != nil && used.Canonical() == overload.Canonical() {
			isUndecided = false
		}
	}
	return isUndecided
}
