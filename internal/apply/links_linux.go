package apply

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// differOnlyInContent reports whether renaming one file over the other would lose
// nothing else. Access control lists are extended attributes.
func differOnlyInContent(a, b string) bool {
	var statA, statB unix.Stat_t
	if unix.Lstat(a, &statA) != nil || unix.Lstat(b, &statB) != nil {
		return false
	}
	attributesA, _ := unix.Llistxattr(a, nil)
	attributesB, _ := unix.Llistxattr(b, nil)
	return statA.Nlink == 1 && statA.Uid == statB.Uid && statA.Gid == statB.Gid && statA.Mode == statB.Mode &&
		attributesA <= 0 && attributesB <= 0
}

// holdLinks holds on to a file that has other names. If another file then takes
// its place, relink gives the held one a new name and reports true.
func holdLinks(name string) (relink func(newName string) bool, release func()) {
	held, _ := os.Open(name)
	var before, now unix.Stat_t
	hasLinks := unix.Fstat(int(held.Fd()), &before) == nil && before.Nlink > 1
	return func(newName string) bool {
		return hasLinks && unix.Lstat(name, &now) == nil && now.Ino != before.Ino &&
			unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", held.Fd()), unix.AT_FDCWD, newName, unix.AT_SYMLINK_FOLLOW) == nil
	}, func() { _ = held.Close() }
}
