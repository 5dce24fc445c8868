//go:build unix

package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapFile returns the start of a file without reading it, or nil. A stray write to it would reach no other process.
func mapFile(file *os.File, size int64) []byte {
	mapped, _ := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	return mapped
}
