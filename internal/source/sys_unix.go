//go:build linux || darwin

package source

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	openNoWait  = unix.O_NONBLOCK
	folderFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_DIRECTORY
	fileFlags   = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOCTTY | openNoWait
)

// A folder is an open directory. Asking about its files through the descriptor
// spares the kernel a walk of the whole path for each.
type folder struct {
	*os.File
	fd int
}

func openFolder(path string) (folder, error) {
	fd, err := openAt(unix.AT_FDCWD, path, folderFlags)
	if err != nil {
		return folder{}, err
	}
	return folder{os.NewFile(uintptr(fd), path), fd}, nil
}

// stamp fails unless name is a regular file that user, the effective user id,
// may read.
func (f folder) stamp(name string, user int) (Stamp, error) {
	var stat unix.Stat_t
	if err := statAt(f.fd, name, &stat); err != nil {
		return Stamp{}, unreadable(err)
	}
	if err := checkType(typeOf(&stat)); err != nil {
		return Stamp{}, err
	}
	if int(stat.Uid) != user || stat.Mode&unix.S_IRUSR == 0 {
		err := uninterrupted(func() error { return unix.Faccessat(f.fd, name, unix.R_OK, unix.AT_EACCESS) })
		if errors.Is(err, unix.EACCES) {
			return Stamp{}, unreadable(err)
		}
	}
	return Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino}, nil
}

// openBeneath opens a clean, local path one component at a time, so that a link
// put in place at any moment is not followed.
func openBeneath(root, path string) (*os.File, error) {
	fd, err := openAt(unix.AT_FDCWD, root, folderFlags)
	for rest, more := path, true; more && err == nil; {
		var name string
		name, rest, more = strings.Cut(rest, "/")
		parent := fd
		fd, err = openChild(parent, name, more)
		_ = unix.Close(parent)
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func openChild(parent int, name string, isFolder bool) (int, error) {
	var stat unix.Stat_t
	if isFolder {
		fd, err := openAt(parent, name, folderFlags|unix.O_NOFOLLOW)
		if err != nil && statAt(parent, name, &stat) == nil && typeOf(&stat) == fs.ModeSymlink {
			err = errSymlink
		}
		return fd, err
	}
	// Merely opening a FIFO or a device has effects, so the type is checked first.
	if err := statAt(parent, name, &stat); err != nil {
		return -1, err
	}
	if err := checkType(typeOf(&stat)); err != nil {
		return -1, err
	}
	return openAt(parent, name, fileFlags|unix.O_NOFOLLOW)
}

func typeOf(stat *unix.Stat_t) fs.FileMode {
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return 0
	case unix.S_IFLNK:
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}

func openAt(parent int, name string, flags int) (fd int, err error) {
	err = uninterrupted(func() error {
		fd, err = unix.Openat(parent, name, flags, 0)
		return err
	})
	return fd, err
}

func statAt(parent int, name string, stat *unix.Stat_t) error {
	return uninterrupted(func() error { return unix.Fstatat(parent, name, stat, unix.AT_SYMLINK_NOFOLLOW) })
}

// uninterrupted repeats a call that a signal cut short, as the Go scheduler's
// signals do on network and FUSE file systems.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
