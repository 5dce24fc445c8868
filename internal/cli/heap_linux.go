package cli

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages has the next bytes of the heap come in huge pages, where the system gives those on request. Taking them 4 KB
// at a time would be a fifth of a query's work. The runtime has no setting for this, but it reuses memory that it has collected.
func useHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
	runtime.GC()
}
