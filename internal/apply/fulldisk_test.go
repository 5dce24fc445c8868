//go:build unix

package apply

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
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
	for _, isLinked := range []bool{false, true} {
		root, change := largeChange(t)
		if isLinked {
			must(t, os.Link(filepath.Join(root, change.Path), filepath.Join(t.TempDir(), "link")))
		}
		writer, free := newWriter(t, root), fillDisk(t)
		r := writer.newRecord(change, false)
		if err := writer.replace(r, r.Original, r.Written); !errors.Is(err, syscall.EFBIG) {
			t.Errorf("got %v", err)
		}
		free()
		mustHoldOnly(t, root, change.Before)
	}
}

func TestAFullDiskOnlyDelaysTheRestore(t *testing.T) {
	root, change := largeChange(t)
	writer := newWriter(t, root)
	var free func()
	err := writer.Write(t.Context(), change, func(context.Context) error {
		free = fillDisk(t)
		return &TestFailure{How: "failed"}
	})
	mustFail(t, err, "the original is saved")
	mustHoldOnly(t, root, change.After)
	free()
	must(t, writer.Recover())
	mustHoldOnly(t, root, change.Before)
}

func TestAFullDiskNeverCostsTheDisplacedText(t *testing.T) {
	root, change := largeChange(t)
	edited := append([]byte("# edited\n"), change.After...)
	err := newWriter(t, root).Write(t.Context(), change, func(context.Context) error {
		must(t, os.WriteFile(filepath.Join(root, change.Path), edited, 0o644))
		fillDisk(t)
		return &TestFailure{How: "failed"}
	})
	mustFail(t, err, "keeping the displaced text")
	mustHoldOnly(t, root, edited)
}

func TestAnUndoOnAFullDiskIsTriedAgainAndNotTheOneBefore(t *testing.T) {
	root, change := largeChange(t)
	writer := newWriter(t, root)
	must(t, writer.Write(t.Context(), change, nil))
	must(t, writer.Write(t.Context(), Change{Path: change.Path, Before: change.After, After: []byte("small")}, nil))
	free := fillDisk(t)
	_, err := writer.Undo(t.Context(), false)
	mustFail(t, err, "tries again")
	mustHoldOnly(t, root, []byte("small"))
	free()
	for _, want := range [][]byte{change.After, change.Before} {
		_, err = writer.Undo(t.Context(), false)
		must(t, err)
		mustHoldOnly(t, root, want)
	}
}
