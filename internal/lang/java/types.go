package java

import (
	"slices"

	"featlens/internal/code"
)

// form is the sort of a type.
type form uint8

const (
	declared     form = iota // a class of the repository or of the JDK's outline
	foreign                  // a class of which only the simple name is known
	primitive                // also void and null
	array                    // args holds the element
	variable                 // class is its declarer, and args holds its bounds
	intersection             // a local class or a cast's target; args holds its supertypes
	function                 // a lambda or a method reference; args holds its result
	namespace                // a package, or a name that is bound to nothing
)

// typ is a type, and nil is an unknown one. It never changes once built.
type typ struct {
	form  form
	class *code.Entity
	name  string
	args  []*typ
	arity int
	// size counts the types below this one.
	size int
}

// largestType keeps substitution from growing a type without bound.
const largestType = 64

// with returns the type with other arguments. Those that don't fit are unknown.
func (t typ) with(args ...*typ) *typ {
	t.args, t.size = slices.Clone(args), 0
	for i, arg := range args {
		switch {
		case arg == nil:
		case t.size+arg.size >= largestType:
			t.args[i] = nil
		default:
			t.size += arg.size + 1
		}
	}
	return &t
}

func classType(class *code.Entity) *typ {
	if class == nil {
		return nil
	}
	return &typ{form: declared, class: class, name: class.Name}
}

func primitiveType(name string) *typ { return &typ{form: primitive, name: name} }

func (t *typ) is(f form) bool { return t != nil && t.form == f }

func (t *typ) isNull() bool { return t.is(primitive) && t.name == "null" }

func (t *typ) isObject() bool { return t.is(declared) && t.name == "Object" && isOutline(t.class) }

func (t *typ) arg(i int) *typ {
	if t == nil || i >= len(t.args) {
		return nil
	}
	return t.args[i]
}

// classes returns the classes whose members a value of the type has.
func (t *typ) classes() []*typ {
	switch {
	case t.is(declared):
		return []*typ{t}
	case t.is(variable), t.is(intersection):
		var all []*typ
		for _, bound := range t.args {
			all = append(all, bound.classes()...)
		}
		return all
	}
	return nil
}

// typeVariable identifies a type variable.
type typeVariable struct {
	declarer *code.Entity
	name     string
}

// bindings gives type variables their values. One that is bound to nil is known
// only by its bounds.
type bindings map[typeVariable]*typ

func (b bindings) apply(t *typ) *typ {
	if t == nil || len(b) == 0 {
		return t
	}
	if t.form == variable {
		value, bound := b[typeVariable{t.class, t.name}]
		if !bound {
			return t
		}
		if value != nil || len(t.args) == 0 {
			return value
		}
		if len(t.args) == 1 {
			return b.apply(t.args[0])
		}
		t = typ{form: intersection}.with(t.args...)
	}
	if len(t.args) == 0 {
		return t
	}
	args := make([]*typ, len(t.args))
	for i, arg := range t.args {
		args[i] = b.apply(arg)
	}
	return t.with(args...)
}

// bind gives the declarer's type variables the values, in order.
func (b bindings) bind(declarer *code.Entity, values []*typ) bindings {
	for i, id := range declarer.File.Exprs[declarer.Extra].Args {
		var value *typ
		if i < len(values) {
			value = values[i]
		}
		b[typeVariable{declarer, declarer.File.Exprs[id].Name}] = value
	}
	return b
}

// bindingsOf returns what a class type says about its class's variables.
func bindingsOf(t *typ) bindings {
	if t == nil || t.class.Extra == 0 {
		return nil
	}
	return bindings{}.bind(t.class, t.args)
}

// primitives pairs each primitive type with its box. A number widens to those
// that follow it.
var primitives = [...]struct{ name, box string }{
	{"boolean", "Boolean"}, {"byte", "Byte"}, {"char", "Character"}, {"short", "Short"},
	{"int", "Integer"}, {"long", "Long"}, {"float", "Float"}, {"double", "Double"},
}

const (
	rankBoolean = 0
	rankChar    = 2
	rankInt     = 4
)

// rank returns the position in primitives of the type or of what it boxes, or -1.
func (t *typ) rank() int {
	for i, p := range primitives {
		if t.is(primitive) && t.name == p.name || t.is(declared) && t.name == p.box && isOutline(t.class) {
			return i
		}
	}
	return -1
}

func widens(from, to int) bool {
	return from == to || from > rankBoolean && from < to && to != rankChar && (from != rankChar || to >= rankInt)
}

func (t *typ) boxed() *typ {
	if !t.is(primitive) {
		return t
	}
	if rank := t.rank(); rank >= 0 {
		return builtin(primitives[rank].box)
	}
	return nil
}

// arithmetic returns the type of a sum, or of another operation on numbers.
func arithmetic(left, right *typ) *typ {
	for _, operand := range []*typ{left, right} {
		if operand.is(declared) && operand.name == "String" {
			return operand
		}
	}
	rank := max(left.rank(), right.rank())
	if min(left.rank(), right.rank()) < 0 {
		return nil
	}
	if rank != rankBoolean {
		rank = max(rank, rankInt)
	}
	return primitiveType(primitives[rank].name)
}
