//go:build !linux && !darwin

package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const openNoWait = 0

// A folder is an open directory.
type folder struct{ *os.File }

func openFolder(path string) (folder, error) {
	file, err := os.Open(path)
	return folder{file}, err
}

// stamp fails unless name is a regular file. Whether it may be read shows only
// when it is read.
func (f folder) stamp(name string, _ int) (Stamp, error) {
	info, changed, err := lstat(filepath.Join(f.Name(), name))
	if err != nil {
		return Stamp{}, unreadable(err)
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changed}, checkType(info.Mode())
}

// openBeneath opens a clean, local path that has no link in it. One that
// appears after the check still can't lead out of root.
func openBeneath(root, path string) (*os.File, error) {
	var mode fs.FileMode
	current := root
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		current = filepath.Join(current, name)
		info, err := os.Lstat(current)
		if err != nil {
			return nil, err
		}
		if mode = info.Mode(); mode&fs.ModeSymlink != 0 {
			return nil, errSymlink
		}
	}
	if err := checkType(mode); err != nil {
		return nil, err
	}
	return os.OpenInRoot(root, path)
}
