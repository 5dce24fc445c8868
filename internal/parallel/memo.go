package parallel

import "sync"

// Memo holds results that several goroutines need. Its zero value is ready.
type Memo struct{ results sync.Map }

type memoKey[T any] string

// Once returns the result of that type under the key, which the first caller computes and no caller may change.
// A nil memo remembers nothing.
func Once[T any](m *Memo, key string, compute func() T) T {
	if m == nil {
		return compute()
	}
	result, isKnown := m.results.Load(memoKey[T](key))
	if !isKnown {
		result, _ = m.results.LoadOrStore(memoKey[T](key), sync.OnceValue(compute))
	}
	return result.(func() T)()
}
