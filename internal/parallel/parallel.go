// Package parallel shares a loop among the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each visits the numbers from 0 up to count, and returns when all are done. The caller takes part, so the loop never waits
// for a busy machine to start a helper. A helper's panic is the caller's.
func Each(count int, visit func(i int)) {
	var next atomic.Int64
	var unfinished sync.WaitGroup
	var cause atomic.Pointer[any]
	guarded := func(i int) {
		defer unfinished.Done()
		defer func() {
			if recovered := recover(); recovered != nil {
				cause.Store(new(recovered))
			}
		}()
		visit(i)
	}
	work := func(visit func(int)) {
		for i := next.Add(1); i <= int64(count); i = next.Add(1) {
			visit(int(i - 1))
		}
	}
	unfinished.Add(count)
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		go work(guarded)
	}
	work(func(i int) {
		visit(i)
		unfinished.Done()
	})
	if unfinished.Wait(); cause.Load() != nil {
		panic(*cause.Load())
	}
}

// Do is Each for a few different jobs. The caller is likeliest to take the first.
func Do(jobs ...func()) { Each(len(jobs), func(i int) { jobs[i]() }) }

// Runs is Each for items that are too quick to hand out one by one. It visits them in runs of at most a size.
func Runs[T any](items []T, size int, visit func(first int, run []T)) {
	Each((len(items)+size-1)/size, func(i int) { visit(i*size, items[i*size:min((i+1)*size, len(items))]) })
}
