package resolve

import (
	"slices"

	"featlens/internal/code"
)

// Kind is the sort of a Value.
type Kind uint8

// The kinds of value.
const (
	External Kind = iota // of a type from outside the repository
	Module
	Class
	Instance
	Super
	Query // a database query for Rows, with the methods of Entity. Either may be nil.
	function
	Sequence // Items holds its elements
	Mapping  // Items holds its values, and then its keys where the language iterates over pairs
	Optional // Items holds its value, and then its error if it has one
	tuple
	returning // a built-in method that returns Items[0], or an alias of their type
)

// Value is one thing that an expression may evaluate to.
type Value struct {
	Kind     Kind
	Entity   *code.Entity
	Location string
	Rows     *code.Entity
	// IsSelf marks a method's receiver, which at a call becomes the actual one.
	IsSelf bool
	// receiver is the class through which a method was reached.
	receiver *code.Entity
	// Items are what a container holds, or the type arguments of an instance or of a method's receiver.
	Items [][]Value
	// parameter is the N of the OpParameter that the value stands for, or zero.
	parameter int32
}

type exprKey struct {
	file *code.File
	id   code.ExprID
}

// maxDepth ends chains of inference that cross too many definitions to be worth it.
const maxDepth = 60

// Eval returns what an expression may be. An empty result means that nothing is known.
func (r *Resolver) Eval(file *code.File, id code.ExprID) []Value {
	key := exprKey{file, id}
	if id == 0 || r.depth > maxDepth {
		return r.values[key]
	}
	return r.values.Guard(key, func() []Value {
		r.depth++
		values := r.compute(file, file.Exprs[id])
		r.depth--
		return slices.Clip(values[:min(len(values), MaxAlternatives)])
	})
}

func (r *Resolver) evalAll(file *code.File, ids []code.ExprID) (values []Value) {
	for _, id := range ids {
		values = merge(values, r.Eval(file, id))
	}
	return values
}

func merge(into, more []Value) []Value {
	for _, v := range more {
		same := func(have Value) bool {
			return have.Kind == v.Kind && have.Entity == v.Entity && have.Location == v.Location && have.Rows == v.Rows && have.parameter == v.parameter
		}
		if v.Items != nil || !slices.ContainsFunc(into, same) {
			into = append(into, v)
		}
	}
	return into
}

func (r *Resolver) compute(file *code.File, expr code.Expr) (values []Value) {
	switch expr.Op {
	case OpGlobal:
		found := r.named(file, expr)
		found.External = found.External || !found.inRepository() && r.rules.IsBuiltin(expr.Name)
		return r.valueOf(found, Value{})
	case OpModule:
		return r.valueOf(r.named(file, expr), Value{})
	case OpMember:
		return r.member(file, expr)
	case OpSelf:
		return []Value{{Kind: Instance, Entity: file.Entities[expr.N], IsSelf: true}}
	case OpClass:
		return []Value{{Kind: Class, Entity: file.Entities[expr.N], IsSelf: true}}
	case OpSuper:
		return []Value{{Kind: Super, Entity: file.Entities[expr.N]}}
	case OpList:
		return Container(Sequence, r.evalAll(file, expr.Args))
	case OpMap:
		return Container(Mapping, r.evalAll(file, expr.Args))
	case OpTuple:
		var items [][]Value
		for _, arg := range expr.Args {
			items = append(items, r.Eval(file, arg))
		}
		return Container(tuple, items...)
	case OpAlias:
		return Container(returning, r.Eval(file, expr.Args[0]))
	case OpEither:
		return r.evalAll(file, expr.Args)
	case OpParameter:
		return standingFor(expr.N, r.evalAll(file, expr.Args))
	case OpExternal:
		return []Value{{Kind: External}}
	case OpUntyped:
		return nil
	case OpCall, OpInstance, OpElement, OpIndex, OpEntered:
		for _, operand := range r.Eval(file, expr.Args[0]) {
			values = merge(values, r.apply(expr, operand))
		}
		return values
	}
	return r.rules.Evaluate(file, expr)
}

func (r *Resolver) apply(expr code.Expr, v Value) (values []Value) {
	switch op := expr.Op; {
	case v.Kind == External && op != OpElement && op != OpIndex:
		return []Value{v}
	case v.Kind == Class && (op == OpCall || op == OpInstance):
		return []Value{{Kind: Instance, Entity: v.Entity, IsSelf: v.IsSelf}}
	case v.Kind == Class && op == OpIndex: // a generic class with its arguments
		return []Value{v}
	case v.Kind == function && op == OpCall:
		return r.Result(v.Entity, Value{Kind: Instance, Entity: v.receiver, Items: v.Items})
	case v.Kind == returning && (op == OpCall || op == OpInstance):
		return v.Items[0]
	case v.Kind == Query && op == OpCall:
		return []Value{v}
	case v.Kind == Query && v.Rows != nil:
		return []Value{{Kind: Instance, Entity: v.Rows, IsSelf: v.IsSelf}}
	case v.Kind == Instance:
		return r.operator(op, v)
	case v.Kind == tuple && op == OpIndex && expr.N >= 0 && int(expr.N) < len(v.Items):
		return v.Items[expr.N]
	case v.Kind == Optional && op != OpCall, v.Kind == Mapping && op == OpElement:
		return v.Elements()
	case v.Kind == tuple && op == OpInstance:
		for _, each := range slices.Concat(v.Items...) {
			values = merge(values, r.apply(expr, each))
		}
	case (v.Kind == Sequence || v.Kind == tuple) && op != OpCall:
		// Entering a list covers generators that are made into context managers.
		return slices.Concat(v.Items...)
	case v.Kind == Mapping && op == OpIndex:
		return v.Items[0]
	}
	return values
}

// operator applies an operation to an instance, through the method behind it.
func (r *Resolver) operator(op uint8, v Value) (results []Value) {
	if method := r.Member(v.Entity, r.rules.Operators[op]); method != nil {
		results = r.Result(method, v)
	}
	switch {
	case op == OpElement:
		var elements []Value
		for _, iterator := range results {
			elements = merge(elements, slices.Concat(iterator.Items...))
		}
		return elements
	case results == nil && op != OpIndex:
		// An instance that is called is most likely a class annotated as Type[X].
		return []Value{v}
	}
	return results
}

// Result returns what a callable gives, or a value holds, when reached through an object, which may be the zero value.
func (r *Resolver) Result(e *code.Entity, object Value) []Value {
	values, receiver := Substitute(r.Eval(e.File, e.Type), object), object.Entity
	if receiver == nil || !slices.ContainsFunc(values, func(v Value) bool { return v.IsSelf }) {
		return values
	}
	values = slices.Clone(values)
	for i := range values {
		if values[i].IsSelf && values[i].Kind == Query {
			values[i].Rows = receiver
		} else if values[i].IsSelf {
			values[i].Entity = receiver
		}
	}
	return values
}

func (r *Resolver) valueOf(s Symbol, object Value) []Value {
	switch {
	case s.Location != "" || s.Entity != nil && s.Entity.IsModule():
		return []Value{{Kind: Module, Entity: s.Entity, Location: s.Location}}
	case s.External:
		return []Value{{Kind: External}}
	case s.Entity == nil:
		return nil
	case s.Entity.Kind.IsType():
		return []Value{{Kind: Class, Entity: s.Entity}}
	case s.Entity.Kind == code.Function || s.Entity.Kind == code.Method:
		return []Value{{Kind: function, Entity: s.Entity, receiver: object.Entity, Items: object.Items}}
	}
	return r.Result(s.Entity, object)
}
