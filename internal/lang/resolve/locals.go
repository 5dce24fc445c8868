package resolve

import "slices"

// Locals binds names in nested blocks while a body is read. Its zero value is ready.
type Locals[K comparable, V any] struct {
	bound Memo[K, V]
	// hidden has an entry for each binding, with which Leave undoes it.
	hidden []binding[K, V]
}

type binding[K comparable, V any] struct {
	name     K
	value    V
	wasBound bool
}

// Mark returns the point to which Leave goes back at the end of a block.
func (l *Locals[K, V]) Mark() int { return len(l.hidden) }

// Leave undoes the bindings made since the mark.
func (l *Locals[K, V]) Leave(mark int) {
	for _, b := range slices.Backward(l.hidden[mark:]) {
		if b.wasBound {
			l.bound[b.name] = b.value
		} else {
			delete(l.bound, b.name)
		}
	}
	l.hidden = l.hidden[:mark]
}

// Bind gives the name a value until its block is left.
func (l *Locals[K, V]) Bind(name K, value V) {
	before, wasBound := l.bound[name]
	l.hidden = append(l.hidden, binding[K, V]{name, before, wasBound})
	l.bound.Set(name, value)
}

// Find returns the innermost value of the name.
func (l *Locals[K, V]) Find(name K) (value V, found bool) {
	value, found = l.bound[name]
	return value, found
}
