package golang

import (
	"slices"

	"featlens/internal/code"
)

type kind uint8

const (
	kindBasic  kind = iota
	kindNamed       // entity, with args for its type parameters
	kindList        // args holds the element
	kindMap         // args holds the key and the element
	kindChan        // args holds the element
	kindFunc        // args holds the parameters, and last the result
	kindTuple       // args
	kindRecord      // a struct or an interface: entity's children, or else record's; args as for kindNamed
	kindParam       // entity's type parameter at index
)

// A typ is a type. Nil stands for one that is predeclared, outside the
// repository or unknown. A value never changes once it is built.
type typ struct {
	kind   kind
	entity *code.Entity
	args   []*typ
	index  int
	file   *code.File
	record *code.Expr
	// variadic marks the list that is a function's last parameter.
	variadic bool
	// generic marks a function with type parameters, of which explicit are given.
	generic  bool
	explicit []*typ
}

func (t *typ) is(k kind) bool { return t != nil && t.kind == k }

// arg returns nil for an argument that isn't there.
func (t *typ) arg(i int) *typ {
	if t == nil || i < 0 || i >= len(t.args) {
		return nil
	}
	return t.args[i]
}

func (t *typ) last() *typ { return t.arg(len(t.args) - 1) }

// substitute replaces type parameters by their bindings. One that is bound to
// an unknown type stays, since its constraint still tells its methods.
func substitute(t *typ, bindings []*typ) *typ {
	if t == nil || len(bindings) == 0 {
		return t
	}
	// Types share their parts, so a walk without this could take exponential time.
	done := map[*typ]*typ{nil: nil}
	var walk func(t *typ) *typ
	walk = func(t *typ) *typ {
		result, found := done[t]
		if found {
			return result
		}
		switch replaced := *t; {
		case t.kind == kindParam && t.index < len(bindings) && bindings[t.index] != nil:
			result = bindings[t.index]
		case t.kind == kindRecord && t.args == nil:
			replaced.args, result = bindings, &replaced
		case len(t.args) == 0:
			result = t
		default:
			replaced.args, result = make([]*typ, len(t.args)), &replaced
			for i, arg := range t.args {
				replaced.args[i] = walk(arg)
			}
		}
		done[t] = result
		return result
	}
	return walk(t)
}

func (l *linker) constraintOf(param *typ) *typ {
	constraints := param.entity.File.Exprs[param.entity.Extra]
	if constraints.Op != opTuple || param.index >= len(constraints.Args) {
		return nil
	}
	return l.typeOf(param.entity.File, constraints.Args[param.index])
}

// maxDefinitions bounds a chain of types defined as one another, which only
// code that doesn't compile makes endless.
const maxDefinitions = 32

// underlying returns the structure of a type. For a type parameter it is the
// one that its constraint demands, such as a slice for ~[]E.
func (l *linker) underlying(t *typ) *typ {
	constrained := false
	for range maxDefinitions {
		switch {
		case t.is(kindNamed):
			t = substitute(l.typeOf(t.entity.File, t.entity.Type), t.args)
		case t.is(kindParam):
			t, constrained = l.constraintOf(t), true
		case t.is(kindRecord) && constrained:
			embedded := l.embeddedIn(t)
			if len(embedded) == 0 {
				return t
			}
			t = embedded[max(0, slices.IndexFunc(embedded, func(e *typ) bool { return e != nil && e.kind != kindNamed }))]
		default:
			return t
		}
	}
	return nil
}

// An inference finds a generic function's type arguments by matching its
// parameters' types with those of a call's arguments.
type inference struct {
	*linker
	bindings []*typ
	matched  map[[2]*typ]bool
	// steps is what is left of a fixed allowance, since types that expand for
	// ever never repeat a pair.
	steps int
}

func (l *linker) infer(function *typ, args []*typ, spread bool) []*typ {
	in := inference{linker: l, bindings: slices.Clone(function.explicit), matched: map[[2]*typ]bool{}, steps: 1000}
	if len(args) == 1 && args[0].is(kindTuple) {
		args = args[0].args
	}
	lastParam := len(function.args) - 2
	for i, arg := range args {
		param := function.arg(min(i, lastParam))
		if param != nil && param.variadic && !spread {
			param = param.arg(0)
		}
		in.match(param, arg)
	}
	return in.bindings
}

func (in *inference) match(param, arg *typ) {
	pair := [2]*typ{param, arg}
	if param == nil || arg == nil || in.matched[pair] || in.steps == 0 {
		return
	}
	in.matched[pair] = true
	in.steps--
	if param.kind == kindParam {
		for len(in.bindings) <= param.index {
			in.bindings = append(in.bindings, nil)
		}
		if in.bindings[param.index] == nil {
			in.bindings[param.index] = arg
		}
		in.match(in.constraintOf(param), arg)
		return
	}
	if param.kind != arg.kind || param.entity != arg.entity {
		param, arg = in.underlying(param), in.underlying(arg)
	}
	if param != nil && arg.is(param.kind) && param.entity == arg.entity {
		for i, part := range param.args {
			in.match(part, arg.arg(i))
		}
	}
}
