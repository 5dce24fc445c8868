//go:build unix

package apply

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const room = 1 << 20

// fillDisk fails every write past room bytes, as a full disk would, until its
// result is called.
func fillDisk(t *testing.T) (free func()) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	free = func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual) }
	t.Cleanup(free)
	return free
}

// largeChange returns a repository of one file, and a change to it. Neither
// version fits on the full disk.
func largeChange(t *testing.T) (root string, change Change) {
	root, change = t.TempDir(), Change{Path: "a.py", Before: bytes.Repeat([]byte("a\n"), room), After: bytes.Repeat([]byte("bb\n"), room/2)}
	if err := os.WriteFile(filepath.Join(root, change.Path), change.Before, 0o644); err != nil {
		t.Fatal(err)
	}
	return root, change
}

func mustHoldOnly(t *testing.T, root string, want []byte) {
	t.Helper()
	entries, _ := os.ReadDir(root)
	if got, _ := os.ReadFile(filepath.Join(root, "a.py")); len(entries) != 1 || !bytes.Equal(got, want) {
		t.Errorf("the folder holds %v, and the file has %d bytes for %d", entries, len(got), len(want))
	}
}

func TestAFullDiskLeavesTheFileWhole(t *testing.T) {
	root, change := largeChange(t)
	fillDisk(t)
	if err := replace(root, change.Path, "temporary", version{true, change.Before}, version{true, change.After}); !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	mustHoldOnly(t, root, change.Before)
}

func TestAFullDiskOnlyDelaysTheRestore(t *testing.T) {
	root, change := largeChange(t)
	writer := NewWriter(root, t.TempDir(), func(string) {})
	var free func()
	err := writer.Write(t.Context(), change, func(context.Context) error {
		free = fillDisk(t)
		return &TestFailure{How: "failed"}
	})
	if err == nil || !strings.Contains(err.Error(), "the original is saved") {
		t.Fatalf("got %v", err)
	}
	mustHoldOnly(t, root, change.After)
	free()
	if err := writer.Recover(); err != nil {
		t.Fatal(err)
	}
	mustHoldOnly(t, root, change.Before)
}
