package resolve

// Memo remembers the result of a computation for each key. Its zero value is ready.
type Memo[K comparable, V any] map[K]V

// Get returns the key's result, and computes it the first time.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	result, known := (*m)[key]
	if !known {
		result = compute()
		m.Set(key, result)
	}
	return result
}

// Guard is Get for a computation that may lead back to its own key, as when two
// modules import each other. The inner question gets the zero value.
func (m *Memo[K, V]) Guard(key K, compute func() V) V {
	return m.Get(key, func() (zero V) {
		m.Set(key, zero)
		return compute()
	})
}

// Set stores a result.
func (m *Memo[K, V]) Set(key K, result V) {
	if *m == nil {
		*m = Memo[K, V]{}
	}
	(*m)[key] = result
}
