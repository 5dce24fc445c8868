package cli

import (
	"runtime"
	"runtime/metrics"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePages are the addresses at which the heap will grow. The numbers keep nothing alive.
type hugePages struct{ start, size uintptr }

// reserveHugePages has the next bytes of the heap come in huge pages, where the system gives those on request. Taking them 4 KB
// at a time would be a fifth of a query's work. The runtime has no setting for this, but it reuses memory that it has collected.
func reserveHugePages(size int) hugePages {
	block := make([]byte, size)
	if unix.Madvise(block, unix.MADV_HUGEPAGE) != nil {
		return hugePages{}
	}
	pages := hugePages{uintptr(unsafe.Pointer(&block[0])), uintptr(size)}
	runtime.GC()
	return pages
}

// touchAhead has the system clear each page a little before it is allocated, so that an idle core does that and not the query's.
// It changes no byte, and stops at the first sign that the process is no brief one.
func (p hugePages) touchAhead() {
	const page, lead, pause, rounds = 2 << 20, 4 << 20, 500 * time.Microsecond, 200
	allocated, touched := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uintptr(0)
	for round := 0; round < rounds && touched < p.size && runtime.GOMAXPROCS(0) > 1; round++ {
		time.Sleep(pause)
		metrics.Read(allocated)
		for ; touched < min(uintptr(allocated[0].Value.Uint64())+lead, p.size); touched += page {
			if _, _, failure := unix.Syscall(unix.SYS_MADVISE, p.start+touched, page, unix.MADV_POPULATE_WRITE); failure != 0 {
				return
			}
		}
	}
}
