package cli

import (
	"bytes"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"

	"golang.org/x/sys/unix"
)

// useHugePages has the next bytes of the heap come in huge pages, where the system gives those only on request. Taking them 4 KB
// at a time would be a fifth of a query's work. The runtime has no setting for this, but it reuses memory that it has collected.
func useHugePages(size int) {
	mode, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled")
	if !bytes.Contains(mode, []byte("[madvise]")) || returnsFreePages() {
		return
	}
	// The block would otherwise start a collection that it survives.
	debug.SetGCPercent(-1)
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
	runtime.GC()
	pace()
}

// returnsFreePages reports whether this is a virtual machine that hands its large free blocks back to its host, two seconds after
// their use. A huge page then has to be fetched from there, which makes a query after a pause take half as long again.
func returnsFreePages() bool {
	// Without such a device the order is -1, or in older kernels one past the largest.
	const largestOrder = 10
	text, _ := os.ReadFile("/sys/module/page_reporting/parameters/page_reporting_order")
	order, err := strconv.Atoi(string(bytes.TrimSpace(text)))
	return err == nil && 0 <= order && order <= largestOrder
}
