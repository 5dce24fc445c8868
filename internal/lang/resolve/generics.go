package resolve

import "slices"

// The values of an OpParameter's N that aren't positions.
const (
	SelfParameter  = -1 // the receiver's own type
	OtherParameter = -2 // one that the receiver doesn't decide, such as a function's
)

// isUnbounded reports whether the value stands for a type parameter of which nothing is known.
func (v Value) isUnbounded() bool { return v.parameter != 0 && v.Kind == External }

// standingFor marks a type parameter's bounds, which serve until Substitute has something better.
func standingFor(parameter int32, bounds []Value) []Value {
	bounds = slices.DeleteFunc(slices.Clone(bounds), func(v Value) bool { return v.Kind == External })
	if len(bounds) == 0 {
		bounds = []Value{{Kind: External}}
	}
	for i := range bounds {
		bounds[i].parameter = parameter
	}
	return bounds
}

// Substitute puts an object's type arguments in place of the type parameters in what one of its members holds or returns.
func Substitute(values []Value, object Value) []Value {
	// A type that holds itself, as in "Node<Vec<T>>", would double in size at each step.
	const deepest = 5
	return substitute(values, object, deepest)
}

func substitute(values []Value, object Value, depth int) (result []Value) {
	if !slices.ContainsFunc(values, func(v Value) bool { return v.parameter != 0 || v.Items != nil }) {
		return values
	}
	for i, v := range values {
		switch {
		case v.parameter == SelfParameter && object.Entity != nil:
			result = append(result, object)
		case v.parameter > 0 && object.Item(int(v.parameter)-1) != nil:
			if i == 0 || values[i-1].parameter != v.parameter {
				result = append(result, object.Item(int(v.parameter)-1)...)
			}
		case v.isUnbounded():
		default:
			v.parameter, v.Items = 0, slices.Clone(v.Items)
			for j, item := range v.Items {
				if v.Items[j] = nil; depth > 0 {
					v.Items[j] = substitute(item, object, depth-1)
				}
			}
			result = append(result, v)
		}
	}
	return result[:min(len(result), MaxAlternatives)]
}
