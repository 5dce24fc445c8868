package resolve

import (
	"slices"

	"featlens/internal/code"
)

// Yield is what a method of a built-in container returns.
type Yield uint8

// The results of a container's method.
const (
	YieldsOther     Yield = iota
	YieldsElement         // one element or value, as Python's get does
	YieldsElements        // a sequence of the elements or values
	YieldsPairs           // a sequence of keys or numbers, each with its element
	YieldsKeys            // a sequence of the keys
	YieldsIterator        // a sequence of what iterating over it gives
	YieldsSame            // a container like itself
	YieldsOptional        // perhaps one element or value
	YieldsUnwrapped       // an optional's value. Anything else has lost its wrapper already, and gives itself.
	YieldsFlattened       // a container of its elements' elements
	YieldsChunks          // a sequence of containers like itself

	// These need the call's argument.
	YieldsZipped     // a sequence of its elements, each with one of the argument's
	YieldsMapped     // a container of what the argument returns
	YieldsFlatMapped // a container of the elements of that
	YieldsResult     // what the argument returns
)

// NeedsArgument reports whether the method's OpMember should hold the call's last argument.
func (y Yield) NeedsArgument() bool { return y >= YieldsZipped }

// Container returns a value that holds the items.
func Container(kind Kind, items ...[]Value) []Value { return []Value{{Kind: kind, Items: items}} }

// Returning returns a library's function that gives the values.
func Returning(values []Value) []Value { return Container(returning, values) }

// Tuple returns a tuple of the items.
func Tuple(items ...[]Value) []Value { return Container(tuple, items...) }

// IsContainer reports whether the value is a built-in one that holds others.
func (v Value) IsContainer() bool { return v.Items != nil && v.Kind > function }

// Item returns one of the Items, or nil.
func (v Value) Item(position int) []Value {
	if position < len(v.Items) {
		return v.Items[position]
	}
	return nil
}

// Elements returns what iterating over a container gives.
func (v Value) Elements() []Value {
	switch {
	case v.Kind == Mapping && len(v.Items) > 1:
		return Tuple(v.Items[1], v.Items[0])
	case v.Kind == Mapping || !v.IsContainer():
		return nil
	}
	return v.Item(0)
}

// Apply returns the results of an operation with one operand, such as OpCall or OpElement, on each of the values.
func (r *Resolver) Apply(op uint8, operands []Value) (values []Value) {
	for _, operand := range operands {
		values = merge(values, r.apply(code.Expr{Op: op}, operand))
	}
	return values
}

// Yields evaluates an OpMember that names a method of a built-in container.
func (r *Resolver) Yields(file *code.File, method code.Expr, v Value) []Value {
	elements, same, argument := v.Elements(), []Value{v}, r.evalAll(file, method.Args[1:])
	like := func(items []Value) []Value {
		if v.Kind == Optional {
			return Container(Optional, slices.Concat([][]Value{items}, v.Items[1:])...)
		}
		return Container(Sequence, items)
	}
	switch r.rules.Containers[method.Name] {
	case YieldsElement:
		return Returning(v.Item(0))
	case YieldsElements:
		return Returning(Container(Sequence, v.Item(0)))
	case YieldsPairs:
		return Returning(Container(Sequence, Tuple(nil, v.Item(0))))
	case YieldsKeys:
		return Returning(Container(Sequence, v.Item(1)))
	case YieldsIterator:
		return Returning(Container(Sequence, elements))
	case YieldsOptional:
		return Returning(Container(Optional, v.Item(0)))
	case YieldsUnwrapped:
		if v.Kind == Optional {
			return Returning(elements)
		}
		return Returning(same)
	case YieldsSame:
		return Returning(same)
	case YieldsFlattened:
		return Returning(like(r.Apply(OpElement, elements)))
	case YieldsChunks:
		return Returning(Container(Sequence, same))
	case YieldsZipped:
		return Returning(like(Tuple(elements, r.Apply(OpElement, argument))))
	case YieldsMapped:
		return Returning(like(r.Apply(OpCall, argument)))
	case YieldsFlatMapped:
		return Returning(like(r.Apply(OpElement, r.Apply(OpCall, argument))))
	case YieldsResult:
		return Returning(r.Apply(OpCall, argument))
	}
	return []Value{{Kind: External}}
}
