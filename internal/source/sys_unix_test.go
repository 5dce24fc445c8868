//go:build linux || darwin

package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestOddFilesAreSkippedAndNeverRead(t *testing.T) {
	root, outside := sandbox(t), t.TempDir()
	write(t, outside, tree{"secret.py": "secret", "ignore": "*"})
	write(t, root, tree{"pkg/ok.py": "ok", "huge.py": "", "limit.py": ""})
	must(t, os.Truncate(root+"/huge.py", 50<<20))
	must(t, os.Truncate(root+"/limit.py", MaxFileSize))
	for link, target := range map[string]string{
		"out.py": outside + "/secret.py", "out": outside, "alias": "pkg", "loop": "loop", "pkg/up": "..",
		"dangling.py": "gone", "README": "pkg/ok.py", ".gitignore": outside + "/ignore",
	} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	for _, fifo := range []string{"x.py", "pkg/.gitignore"} {
		must(t, syscall.Mkfifo(filepath.Join(root, fifo), 0o644))
	}
	const link = "symbolic link"
	expectFiles(t, root, "limit.py", "pkg/ok.py")
	expectSkipped(t, root, Skip{"alias", link}, Skip{"dangling.py", link}, Skip{"huge.py", "4 MiB"}, Skip{"loop", link},
		Skip{"out", link}, Skip{"out.py", link}, Skip{"pkg/up", link}, Skip{"x.py", "not a regular file"})

	for path, reason := range map[string]string{
		"out.py": link, "out/secret.py": link, "alias/ok.py": link, "loop/x.py": link, "huge.py": "4 MiB",
		"x.py": "not a regular file", "pkg": "not a regular file", "x.py/y.py": "not a directory",
		"": "inside", outside + "/secret.py": "inside", "../" + filepath.Base(outside) + "/secret.py": "inside",
	} {
		_, err := Read(root, path)
		expectError(t, err, reason)
	}
	if _, err := Read(root, "new/x.py"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	for path, size := range map[string]int{"pkg/ok.py": 2, "limit.py": MaxFileSize} {
		if data, err := Read(root, path); err != nil || len(data) != size {
			t.Errorf("%s: read %d bytes, %v", path, len(data), err)
		}
	}
}

func TestOwnIgnoreFileIsNeverFollowedOrPassedOver(t *testing.T) {
	root := sandbox(t)
	touch(t, root, "a/x.py", "x.py", "patterns")
	must(t, os.Symlink("../patterns", root+"/a/.featlensignore"))
	expectFiles(t, root, "x.py")
	expectSkipped(t, root, Skip{"a", ".featlensignore can't be read"})
	_, err := List(t.Context(), root+"/a", isPython, dependencies)
	expectError(t, err, "symbolic link")
}

func TestUnreadableFilesAreSkipped(t *testing.T) {
	root := sandbox(t)
	touch(t, root, "ok.py", "locked.py", "vault/x.py")
	must(t, errors.Join(os.Chmod(root+"/locked.py", 0), os.Chmod(root+"/vault", 0)))
	t.Cleanup(func() { must(t, os.Chmod(root+"/vault", 0o755)) })
	// The superuser may read anything, so the test gives up that right.
	if os.Geteuid() == 0 {
		const nobody = 65534
		must(t, errors.Join(os.Chmod(filepath.Dir(root), 0o755), syscall.Seteuid(nobody)))
		defer func() { must(t, syscall.Seteuid(0)) }()
	}
	expectFiles(t, root, "ok.py")
	expectSkipped(t, root, Skip{"locked.py", "permission denied"}, Skip{"vault", "permission denied"})
}

func TestEditsThatKeepSizeAndTimeAreSeen(t *testing.T) {
	root := sandbox(t)
	write(t, root, tree{"x.py": "a = 0"})
	commitAll(t, root)
	git(t, root, "checkout", "-qb", "other")
	write(t, root, tree{"x.py": "a = 1"})
	commitAll(t, root)
	edit := func() { write(t, root, tree{"x.py": "a = 2"}) }
	for _, change := range []func(){func() { git(t, root, "checkout", "-q", "-") }, edit} {
		old := time.Unix(1e9, 0)
		must(t, os.Chtimes(root+"/x.py", old, old))
		before := list(t, root).Files[0].Stamp
		for !before.Settled(time.Now()) {
			time.Sleep(fineTick)
		}
		change()
		must(t, os.Chtimes(root+"/x.py", old, old))
		if after := list(t, root).Files[0].Stamp; after == before {
			t.Fatalf("the stamp stayed %v", after)
		}
	}
}
