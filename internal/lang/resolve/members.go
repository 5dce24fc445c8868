package resolve

import (
	"slices"

	"featlens/internal/code"
)

// Bases implements lang.Linker.
func (r *Resolver) Bases(class *code.Entity) (bases []*code.Entity) {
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
	return r.rules.Member(r.Lineage(class), name)
}

func (r *Resolver) memberOf(object Value, name string) Symbol {
	switch object.Kind {
	case Module:
		return r.Within(Symbol{Entity: object.Entity, Location: object.Location}, name)
	case Class, Instance:
		return Symbol{Entity: r.Member(object.Entity, name)}
	case Query:
		if object.Entity != nil {
			return Symbol{Entity: r.Member(object.Entity, name)}
		}
	case Super:
		lineage := r.Lineage(object.Entity)
		return Symbol{Entity: r.rules.Member(lineage[min(1, len(lineage)):], name)}
	}
	return Symbol{External: true}
}

// member evaluates an OpMember.
func (r *Resolver) member(file *code.File, expr code.Expr) (values []Value) {
	objects := r.Eval(file, expr.Args[0])
	if len(objects) == 0 {
		return r.valueOf(Symbol{Entity: r.rules.Guess(file, expr)}, nil)
	}
	for _, object := range objects {
		if object.items != nil {
			values = append(values, containerMethod(object.items[0], r.rules.Containers[expr.Name])...)
		} else {
			declared := r.valueOf(r.memberOf(object, expr.Name), object.Entity)
			values = merge(values, r.rules.Select(object, expr.Name, declared))
		}
	}
	// An attribute that a subclass sets to None still holds what its base says.
	if len(values) == 0 && objects[0].Kind == Instance {
		for _, ancestor := range r.Lineage(objects[0].Entity) {
			values = merge(values, r.valueOf(Symbol{Entity: ancestor.Child(expr.Name)}, objects[0].Entity))
		}
	}
	return values
}

func containerMethod(elements []Value, yield Yield) []Value {
	switch yield {
	case YieldsElement:
		return container(returning, elements)
	case YieldsElements:
		return container(returning, container(list, elements))
	case YieldsPairs:
		return container(returning, container(list, container(tuple, nil, elements)))
	}
	return []Value{{Kind: External}}
}
