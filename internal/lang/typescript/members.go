package typescript

import (
	"slices"

	"featlens/internal/code"
)

// member is what a name means on a type.
type member struct {
	// entities holds one declaration for each definition that the name may mean.
	entities []*code.Entity
	typ      *typ
	exists   bool
	optional bool
}

// maxBases bounds a search through supertypes, spreads and mapped types.
const maxBases = 24

func (l *linker) memberType(t *typ, name string) *typ {
	found := l.member(t, name)
	if !found.exists && name != indexMember && name[:min(1, len(name))] != "$" {
		found = l.member(t, indexMember)
	}
	return found.typ
}

type memberKey struct {
	of   *typ
	name string
}

// lookUp is a remembered member. Forcing its task finds the member again if a cycle
// cut the last search short.
type lookUp struct {
	member
	task *typ
}

func (l *linker) member(t *typ, name string) member {
	if t = l.force(t); t == nil {
		return member{}
	}
	known := l.members.Get(memberKey{t, name}, func() *lookUp {
		fresh := &lookUp{}
		fresh.task = later(func() *typ {
			fresh.member = (&search{l, name, nil}).in(t, t, maxBases)
			return t
		})
		return fresh
	})
	if l.force(known.task) == nil {
		return member{}
	}
	return known.member
}

// search is one look-up of a member.
type search struct {
	*linker
	name string
	// missing holds the supertypes that are known to lack the member.
	missing []*code.Entity
}

func (s *search) in(t, receiver *typ, depth int) member {
	if t = s.force(t); t == nil || depth == 0 || s.exhausted() {
		return member{}
	}
	switch t.kind {
	case instance:
		return s.inInstance(t, receiver, depth)
	case static:
		found := s.symbolMember(s.within(symbol{entities: []*code.Entity{t.entity}}, s.name, nil))
		if s.name == "prototype" {
			return member{typ: s.instanceOf(t, nil), exists: true}
		}
		if !found.exists && t.entity.Is(flagExtends) && t.entity.Kind == code.Class {
			return s.in(s.lazy(place{file: t.entity.File, expr: t.entity.Type}), receiver, depth-1)
		}
		return found
	case moduleType:
		return s.symbolMember(s.export(t.file, s.name))
	case objectType:
		return s.inObject(t.place, depth)
	case mappedType:
		return s.inMapped(t.place)
	case tuple:
		if part, ok := tupleMember(t, s.name); ok {
			return member{typ: part, exists: true}
		}
		array := s.typeNamed(s.standard("Array")[0], []*typ{later(func() *typ { return s.join(union, t.parts) })}, nil)
		return s.in(array, array, depth-1)
	case union, intersection:
		return s.inParts(t, receiver, depth)
	}
	return member{}
}

func (s *search) symbolMember(found symbol) member {
	if found = s.forwarded(found.only(asValue), asValue, maxAlternatives); !found.exists() {
		return member{}
	}
	return member{entities: s.definitions(found), typ: later(func() *typ { return s.valueOf(found) }), exists: true}
}

// definitions returns what a use of the symbol refers to. A forwarder that only
// types can follow, as in `const { a } = require("x").y`, is followed here.
func (l *linker) definitions(s symbol) []*code.Entity {
	found := declaration(s.entities)
	if len(found) == 0 || !isForwarder(found[0]) {
		return found
	}
	if l.forwarding[found[0]] {
		l.cuts++
		return nil
	}
	put(&l.forwarding, found[0], true)
	defer delete(l.forwarding, found[0])
	return l.targets(place{file: found[0].File, expr: found[0].Type})
}

// declaration returns the first of the entities that can be a dependency, as a list.
func declaration(entities []*code.Entity) []*code.Entity {
	for i, e := range entities {
		if !e.Is(flagNamespace) {
			return entities[i : i+1 : i+1]
		}
	}
	return nil
}

func (s *search) declared(entities []*code.Entity, bound *env) member {
	l := s.linker
	return member{entities[:1:1], later(func() *typ { return l.declaredType(entities, bound) }), true, entities[0].Is(flagOptional)}
}

func isInstanceMember(e *code.Entity) bool { return !e.Is(flagInline|code.Constructor) && !isStatic(e) }

// declarations returns the class and the interfaces that merge with e.
func (l *linker) declarations(e *code.Entity) []*code.Entity {
	if !isScoped(e) {
		return []*code.Entity{e}
	}
	return where(l.inside(e.Enclosing(), e.Name), func(other *code.Entity) bool {
		return other == e || other.Kind.IsType() && !other.Is(flagNamespace|flagAlias)
	})
}

type receiverKey struct{ instance, receiver *typ }

// withReceiver returns the env of an instance, with `this` bound to the type on
// which a member was looked up.
func (l *linker) withReceiver(t, receiver *typ) *env {
	if t == receiver && t.env == nil {
		return t.env
	}
	return l.receivers.Get(receiverKey{t, receiver}, func() *env {
		bound := &env{bound: map[string]*typ{"this": receiver}, outer: t.env, caller: t.env}
		if t.env != nil {
			bound.depth = t.env.depth
		}
		return bound
	})
}

func (s *search) inInstance(t, receiver *typ, depth int) member {
	if slices.Contains(s.missing, t.entity) {
		return member{}
	}
	all := s.inside(t.entity, s.name)
	if own := where(all, isInstanceMember); len(own) > 0 {
		if own[0].Is(flagAssigned) {
			if found := (&search{s.linker, s.name, append(slices.Clip(s.missing), t.entity)}).inBases(t, receiver, depth); found.exists {
				return found
			}
		}
		return s.declared(own, s.withReceiver(t, receiver))
	}
	s.missing = append(s.missing, t.entity)
	if found := s.inBases(t, receiver, depth); found.exists {
		s.missing = slices.DeleteFunc(s.missing, func(e *code.Entity) bool { return e == t.entity })
		return found
	}
	// A class often gets its fields from a literal that it passes to a base's factory.
	if given := where(all, func(e *code.Entity) bool { return e.Is(flagInline) && e.Enclosing().Kind == code.Class }); len(given) > 0 {
		return member{entities: given[:1:1], exists: true}
	}
	return member{}
}

func (s *search) inBases(t, receiver *typ, depth int) member {
	isNameless := s.name == callMember || s.name == constructMember || s.name == indexMember
	for _, e := range s.declarations(t.entity) {
		if isNameless && e.Kind == code.Type && e.Type != 0 {
			if found := s.inObject(place{e.File, e.Type, s.withReceiver(t, receiver)}, depth); found.exists {
				return found
			}
		}
	}
	for _, base := range s.inherited(t) {
		if found := s.in(base, receiver, depth-1); found.exists {
			return found
		}
	}
	return member{}
}

// inherited returns the supertypes from which an instance takes members.
func (l *linker) inherited(t *typ) (bases []*typ) {
	for _, e := range l.declarations(t.entity) {
		for i, base := range e.Bases {
			if e.Kind == code.Type || i == 0 && e.Is(flagExtends) {
				bases = append(bases, l.lazy(place{e.File, base, t.env}))
			}
		}
	}
	return bases
}

func (s *search) inParts(t, receiver *typ, depth int) (all member) {
	var types []*typ
	for _, part := range t.parts {
		var found member
		if t.kind == intersection && part.is(instance) {
			found = (&search{s.linker, s.name, nil}).in(part, receiver, depth-1)
		} else {
			found = s.member(part, s.name)
		}
		if !found.exists {
			continue
		}
		all.exists, all.optional, types = true, all.optional || found.optional, append(types, found.typ)
		for _, e := range found.entities {
			if !slices.Contains(all.entities, e) {
				all.entities = append(all.entities, e)
			}
		}
	}
	if l := s.linker; all.exists {
		all.typ = later(func() *typ { return l.join(t.kind, types) })
	}
	return all
}

type objectKey struct {
	file *code.File
	expr code.ExprID
}

// fieldsNamed returns an object's fields with the name, and its spreads, in order.
func (l *linker) fieldsNamed(p place, name string) []code.ExprID {
	const scanned = 24
	fields := p.node().Args
	if len(fields) <= scanned {
		return fields
	}
	byName := l.objects.Get(objectKey{p.file, p.expr}, func() map[string][]code.ExprID {
		byName := map[string][]code.ExprID{}
		for _, id := range fields {
			byName[p.file.Exprs[id].Name] = append(byName[p.file.Exprs[id].Name], id)
		}
		return byName
	})
	return slices.Concat(byName[""], byName[name])
}

func (s *search) inObject(p place, depth int) (found member) {
	var entities []*code.Entity
	var types []*typ
	fields := s.fieldsNamed(p, s.name)
	for _, id := range fields {
		switch field := &p.file.Exprs[id]; {
		case field.Name != s.name:
		case field.Op == opEntity:
			entities = append(entities, p.file.Entities[field.N])
		case field.Op == opField:
			found.optional = field.N == 1
			types = append(types, s.lazy(place{p.file, field.Args[0], p.env}))
		}
	}
	switch l := s.linker; {
	case entities != nil:
		return s.declared(entities, p.env)
	case types != nil:
		found.exists, found.typ = true, later(func() *typ { return l.join(intersection, types) })
		return found
	}
	for _, id := range slices.Backward(fields) {
		if spread := (place{p.file, id, p.env}); spread.node().Op == opSpread {
			t := s.typeAt(spread.arg(0))
			if found = s.in(t, t, depth-1); found.exists {
				break
			}
		}
	}
	return found
}

// inMapped gives a member of a mapped type the declaration of the member that
// it is mapped from.
func (s *search) inMapped(p place) (found member) {
	key := &typ{kind: literal, name: s.name}
	domain := s.typeAt(p.arg(0))
	switch {
	case s.name == callMember || s.name == constructMember || s.name == "$":
		return member{}
	case domain.is(keys):
		if found = s.member(domain.parts[0], s.name); !found.exists {
			return member{}
		}
	case s.name == indexMember:
		key = nil
	case s.fits(key, domain, fitDepth) == no:
		return member{}
	case p.arg(0).node().Op == opTypeParam && p.arg(0).arg(0).node().Op == opKeys:
		found = s.member(s.lazy(p.arg(0).arg(0).arg(0)), s.name)
	case domain == nil:
		return member{}
	}
	bound := newEnv(p.env, p.env, nil)
	bound.bound[p.node().Name], p.env = key, bound
	if s.name != indexMember && s.typeAt(p.arg(2)).isNever() {
		return member{}
	}
	found.exists, found.typ = true, s.lazy(p.arg(1))
	return found
}
