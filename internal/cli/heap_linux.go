package cli

import (
	"bytes"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// useHugePages has the next bytes of the heap come in huge pages, where the system gives those only on request. Taking them 4 KB
// at a time would be a fifth of a query's work. The runtime has no setting for this, but it reuses memory that it has collected.
func useHugePages(size int) {
	if mode, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled"); !bytes.Contains(mode, []byte("[madvise]")) {
		return
	}
	// The block would otherwise start a collection that it survives.
	debug.SetGCPercent(-1)
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
	runtime.GC()
	pace()
}
