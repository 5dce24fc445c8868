package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastHeap is more than most queries allocate. Collecting any of that would only slow a process that is about to exit.
const leastHeap = 48 << 20

// tuneHeap suits the heap to short queries, unless the user has set up the collector.
func tuneHeap() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		go func() {
			pages := reserveHugePages(leastHeap)
			paceCollector()
			pages.touchAhead()
		}()
	}
}

// paceCollector lets the heap grow to leastHeap, or to twice what is live, and does so again after the next collection.
func paceCollector() {
	// The runtime's own floor is 4 MB at 100 percent, and grows with the percentage.
	const runtimeFloor = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, int(100*leastHeap/max(live[0].Value.Uint64(), runtimeFloor))-100))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
