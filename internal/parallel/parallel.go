// Package parallel shares work among the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each visits the numbers from 0 up to count, and returns when all are done.
func Each(count int, visit func(i int)) { start(count, count-1, visit)() }

// StartEach is Each for a caller who has something else to do first. It must call finish.
func StartEach(count int, visit func(i int)) (finish func()) { return start(count, count, visit) }

// start sets helpers to a loop. Finish takes part in it, so the loop never waits for a busy machine to run a helper.
// A helper's panic is that of finish.
func start(count, mostHelpers int, visit func(i int)) (finish func()) {
	var next atomic.Int64
	var unfinished sync.WaitGroup
	var cause atomic.Pointer[any]
	work := func(visit func(int)) {
		for i := next.Add(1); i <= int64(count); i = next.Add(1) {
			visit(int(i - 1))
			unfinished.Done()
		}
	}
	unfinished.Add(count)
	for range min(mostHelpers, runtime.GOMAXPROCS(0)-1) {
		go work(func(i int) {
			defer func() {
				if recovered := recover(); recovered != nil {
					cause.Store(new(recovered))
				}
			}()
			visit(i)
		})
	}
	return func() {
		work(visit)
		if unfinished.Wait(); cause.Load() != nil {
			panic(*cause.Load())
		}
	}
}

// Do is Each for a few different jobs. The caller is likeliest to take the first.
func Do(jobs ...func()) { Each(len(jobs), func(i int) { jobs[i]() }) }

// Runs is Each for items that are too quick to hand out one by one. It visits them in runs of at most a size.
func Runs[T any](items []T, size int, visit func(first int, run []T)) {
	Each((len(items)+size-1)/size, func(i int) { visit(i*size, items[i*size:min((i+1)*size, len(items))]) })
}

// Start begins a job whose result will be needed later, and returns a function that waits for it. If no core has taken the job
// by then, that function does it. The job's panic is that function's too, so a job that nobody waits for can't end the process.
func Start(job func()) (finish func()) {
	finish = sync.OnceFunc(job)
	go func() {
		defer func() { _ = recover() }()
		finish()
	}()
	return finish
}

// Ahead is Start for a job with a result.
func Ahead[T any](job func() T) func() T {
	var result T
	finish := Start(func() { result = job() })
	return func() T {
		finish()
		return result
	}
}
