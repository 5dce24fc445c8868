//go:build unix

package mcp

import (
	"os"

	"golang.org/x/sys/unix"
)

// claimStandardOutput returns the only remaining way to the client, and points
// descriptor 1 at standard error. C libraries write to the descriptor, so
// replacing os.Stdout would not do.
func claimStandardOutput() (*os.File, error) {
	stream, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(stream), "protocol"), unix.Dup2(unix.Stderr, unix.Stdout)
}
