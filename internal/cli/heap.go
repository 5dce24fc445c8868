package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// queryHeap is more than most queries allocate. Collecting any of that would only slow a process that is about to exit.
const queryHeap = 48 << 20

// leastHeap is the size below which the heap isn't collected, or 0 while that is the user's business.
var leastHeap atomic.Int64

// tuneHeap suits the heap to short queries, unless the user has set up the collector.
func tuneHeap() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		leastHeap.Store(queryHeap)
		keepPacing()
	}
}

// expectLargeHeap is for a command that will allocate tens of megabytes. It would cost a smaller one more than it saves.
func expectLargeHeap() {
	if leastHeap.Load() != 0 {
		useHugePages(queryHeap)
	}
}

// fitHeapTo shrinks the heap for indexing many files, which makes far more garbage than any heap could hold.
func fitHeapTo(files int) {
	const few, perFile, smallest = 50, 32 << 10, 8 << 20
	if files > few && leastHeap.Load() != 0 {
		leastHeap.Store(int64(min(max(files*perFile, smallest), queryHeap)))
		pace()
	}
}

// pace lets the heap grow to leastHeap, or to between two and four times what is live. A larger heap takes longer to mark.
func pace() {
	// The runtime's own floor is 4 MB at 100 percent, and grows with the percentage.
	const runtimeFloor, bytesPerPercent = 4 << 20, 200 << 10
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), runtimeFloor)
	debug.SetGCPercent(int(max(100*leastHeap.Load()/live-100, 100, min(live/bytesPerPercent, 300))))
}

// keepPacing paces now and after each collection.
func keepPacing() {
	pace()
	runtime.AddCleanup(new([32]byte), func(struct{}) { keepPacing() }, struct{}{})
}
