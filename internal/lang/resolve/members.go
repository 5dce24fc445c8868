package resolve

import (
	"slices"

	"featlens/internal/code"
)

// Bases implements lang.Linker.
func (r *Resolver) Bases(class *code.Entity) (bases []*code.Entity) {
	if r.rules.Bases != nil {
		return r.rules.Bases(class)
	}
	for _, id := range class.Bases {
		for _, base := range r.Eval(class.File, id) {
			if base.Kind == Class && base.Entity != class {
				bases = append(bases, base.Entity)
			}
		}
	}
	return Distinct(bases)
}

// Lineage returns the class and its ancestors in the order in which members are
// looked up. An ancestor that several bases share comes after all of them, which
// is Python's order for all but contrived hierarchies.
func (r *Resolver) Lineage(class *code.Entity) []*code.Entity {
	return r.lineages.Guard(class, func() []*code.Entity {
		order := []*code.Entity{class}
		for _, base := range r.Bases(class) {
			for _, ancestor := range r.Lineage(base) {
				if ancestor != class {
					order = append(slices.DeleteFunc(order, func(e *code.Entity) bool { return e == ancestor }), ancestor)
				}
			}
		}
		return order
	})
}

// Member returns the class's own or inherited member of that name, or nil.
func (r *Resolver) Member(class *code.Entity, name string) *code.Entity {
	return r.rules.Member(r.Lineage(class), name, 0)
}

// MemberOf returns what an OpMember names in one of the values that its object may have, and the value that holds it.
func (r *Resolver) MemberOf(file *code.File, expr code.Expr, object Value) (holder Value, member Symbol) {
	switch space := Space(expr.N); {
	case object.Kind == Module:
		return object, r.Within(Symbol{Entity: object.Entity, Location: object.Location}, expr.Name, space)
	case object.Kind == Class, object.Kind == Instance, object.Kind == Query && object.Entity != nil:
		member.Entity = r.rules.Member(r.Lineage(object.Entity), expr.Name, space)
	case object.Kind == Super:
		lineage := r.Lineage(object.Entity)
		member.Entity = r.rules.Member(lineage[min(1, len(lineage)):], expr.Name, space)
	default:
		member.External = true
	}
	if member.Entity == nil && r.rules.Forward != nil {
		if holder, found := r.rules.Forward(file, expr, object); holder.Kind != External || found != nil {
			return holder, Symbol{Entity: found}
		}
	}
	return object, member
}

// member evaluates an OpMember.
func (r *Resolver) member(file *code.File, expr code.Expr) (values []Value) {
	objects := r.Eval(file, expr.Args[0])
	if len(objects) == 0 {
		if guessed := r.rules.Guess(file, expr); guessed != nil || len(expr.Args) == 1 {
			return r.valueOf(Symbol{Entity: guessed}, Value{})
		}
		objects = Container(Sequence, nil) // Its argument may tell what the method returns.
	}
	for _, object := range objects {
		holder, member := r.MemberOf(file, expr, object)
		if holder.IsContainer() && member.Entity == nil {
			values = append(values, r.Yields(file, expr, holder)...)
		} else {
			values = merge(values, r.rules.Select(file, expr, holder, r.valueOf(member, holder)))
		}
	}
	// An attribute that a subclass sets to None still holds what its base says.
	if len(values) == 0 && objects[0].Kind == Instance {
		for _, ancestor := range r.Lineage(objects[0].Entity) {
			values = merge(values, r.valueOf(Symbol{Entity: r.Declared(ancestor, expr.Name, Space(expr.N))}, objects[0]))
		}
	}
	return values
}
