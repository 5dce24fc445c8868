package java

import (
	"slices"

	"featlens/internal/code"
)

// The name of a supertype may itself be an inherited member, so hierarchies are
// built in rounds, each of which looks such names up in the one before. That
// ends every cycle at a point that doesn't depend on where a query began.
const finalRound = 3

// mostAncestors bounds the work that one class can cause.
const mostAncestors = 200

// hierarchy is a class and all its supertypes: the classes from the nearest up,
// and then the interfaces.
type hierarchy struct {
	ancestors []ancestor
	// foreign names the supertypes of which nothing else is known.
	foreign []string
}

type ancestor struct {
	class *code.Entity
	// heir is the position of the ancestor that names this one, in base. An
	// implicit supertype, such as Object, has no base.
	heir int
	base code.ExprID
}

type hierarchyKey struct {
	class *code.Entity
	round int
}

func (h *hierarchy) index(class *code.Entity) int {
	return slices.IndexFunc(h.ancestors, func(a ancestor) bool { return a.class == class })
}

// hasUnknownBases passes over the JDK's interfaces that have neither members nor supertypes.
func (h *hierarchy) hasUnknownBases() bool {
	return slices.ContainsFunc(h.foreign, func(name string) bool {
		return name != "Serializable" && name != "Cloneable" && name != "RandomAccess"
	})
}

func (l *linker) hierarchy(class *code.Entity) *hierarchy { return l.hierarchyIn(class, finalRound) }

func (l *linker) hierarchyIn(class *code.Entity, round int) *hierarchy {
	return l.hierarchies.Get(hierarchyKey{class, round}, func() *hierarchy { return l.buildHierarchy(class, round) })
}

func (l *linker) buildHierarchy(class *code.Entity, round int) *hierarchy {
	h := &hierarchy{ancestors: []ancestor{{class: class}}}
	add := func(a ancestor) {
		if a.class != nil && len(h.ancestors) < mostAncestors && h.index(a.class) < 0 {
			h.ancestors = append(h.ancestors, a)
		}
	}
	for _, kind := range []code.Kind{code.Class, code.Type} {
		for i := 0; round > 0 && i < len(h.ancestors); i++ {
			heir := h.ancestors[i].class
			for j, base := range l.supertypes(heir, round) {
				if base.is(declared) && base.class.Kind == kind {
					add(ancestor{base.class, i, heir.Bases[j]})
				} else if !base.is(declared) && kind == code.Type {
					h.foreign = append(h.foreign, base.simpleName())
				}
			}
			if kind == code.Class && heir.Is(flagEnum) {
				add(ancestor{class: outlined("java.lang", "Enum"), heir: i})
			}
		}
		if round == finalRound && (class.Kind == code.Class || kind == code.Type) {
			add(ancestor{class: outlined("java.lang", "Object")})
		}
	}
	return h
}

// supertypes resolves class.Bases, without their type arguments.
func (l *linker) supertypes(class *code.Entity, round int) []*typ {
	return l.bases.Get(hierarchyKey{class, round}, func() (bases []*typ) {
		for _, base := range class.Bases {
			bases = append(bases, l.className(class.File, base, round-1))
		}
		return bases
	})
}

func (l *linker) inherits(class, from *code.Entity) bool { return l.hierarchy(class).index(from) >= 0 }

// as returns the type seen as one of its supertypes, with that one's type
// arguments, or nil if it has no such supertype.
func (l *linker) as(t *typ, super *code.Entity) *typ {
	for _, class := range t.classes() {
		h := l.hierarchy(class.class)
		if i := h.index(super); i >= 0 {
			return l.asAncestor(class, h, i)
		}
	}
	return nil
}

func (l *linker) asAncestor(t *typ, h *hierarchy, i int) *typ {
	a := h.ancestors[i]
	switch {
	case i == 0:
		return t
	case a.class.Extra == 0:
		return classType(a.class)
	}
	heir := l.asAncestor(t, h, a.heir)
	if a.base == 0 {
		return classType(a.class).with(heir)
	}
	var args []*typ
	if base := bindingsOf(heir).apply(l.typeOf(heir.class.File, a.base)); base != nil {
		args = base.args
	}
	return classType(a.class).with(args...)
}

// named returns the members that the class itself declares under a name.
func (l *linker) named(class *code.Entity, name string) []*code.Entity {
	if class.Child(name) == nil {
		return nil
	}
	return l.members.Get(class, func() map[string][]*code.Entity {
		byName := make(map[string][]*code.Entity, len(class.Children()))
		for _, member := range class.Children() {
			byName[member.Name] = append(byName[member.Name], member)
		}
		return byName
	})[name]
}

// isInherited reports whether a member of the class or of a supertype is a
// member of the class.
func isInherited(member, class *code.Entity) bool {
	switch {
	case member.Enclosing() == class || member.Is(flagPublic|flagProtected):
		return true
	case member.Is(flagPrivate):
		return false
	}
	return member.File.Package == class.File.Package
}

// member finds the nearest of the class's members with that name and sort.
func (l *linker) member(class *code.Entity, name string, sort func(code.Kind) bool, round int) *code.Entity {
	for _, member := range l.named(class, name) {
		if sort(member.Kind) {
			return member
		}
	}
	for _, a := range l.hierarchyIn(class, round).ancestors[1:] {
		for _, member := range l.named(a.class, name) {
			if sort(member.Kind) && isInherited(member, class) {
				return member
			}
		}
	}
	return nil
}

// field finds a field of the type, for code in the file.
func (l *linker) field(file *code.File, t *typ, name string) meaning {
	for _, class := range t.classes() {
		field := l.member(class.class, name, code.Kind.IsValue, finalRound)
		if field != nil && isVisible(field, file) {
			return meaning{entity: field, typ: l.memberType(class, field, field.Type)}
		}
	}
	return meaning{}
}

// memberType evaluates a type in a member's declaration, as the receiver sees it.
func (l *linker) memberType(receiver *typ, member *code.Entity, id code.ExprID) *typ {
	t := l.typeOf(member.File, id)
	if owner := member.Enclosing(); owner.Extra != 0 {
		return bindingsOf(l.as(receiver, owner)).apply(t)
	}
	return t
}

// abstractMethod returns the method that a lambda of the type implements.
func (l *linker) abstractMethod(t *typ) *code.Entity {
	for _, class := range t.classes() {
		if class.class.Kind != code.Type {
			continue
		}
		for _, a := range l.hierarchy(class.class).ancestors {
			for _, method := range a.class.Children() {
				if method.Kind.Callable() && method.Is(flagAbstract) && !method.Is(code.Implicit) && !l.hasDefault(class.class, method) {
					return method
				}
			}
		}
	}
	return nil
}

// hasDefault reports whether the interface itself implements an inherited method.
func (l *linker) hasDefault(class, method *code.Entity) bool {
	return class != method.Enclosing() && slices.ContainsFunc(l.named(class, method.Name), func(own *code.Entity) bool {
		return own.Kind.Callable() && !own.Is(flagAbstract) && len(own.Params) == len(method.Params)
	})
}

// common returns the nearest type that holds values of both.
func (l *linker) common(a, b *typ) *typ {
	switch {
	case a == nil || a.isNull():
		return b
	case b == nil || b.isNull():
		return a
	case a.rank() >= 0 && b.rank() >= 0 && a.name != b.name:
		return arithmetic(a, b)
	case !a.is(declared) || !b.is(declared) || a.class == b.class:
		return a
	}
	h := l.hierarchy(a.class)
	for i, super := range h.ancestors {
		if !classType(super.class).isObject() && l.inherits(b.class, super.class) {
			return l.asAncestor(a, h, i)
		}
	}
	return builtin("Object")
}
