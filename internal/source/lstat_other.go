//go:build !linux && !darwin && !windows

package source

import (
	"io/fs"
	"os"
)

func lstat(path string) (_ fs.FileInfo, changed int64, _ error) {
	info, err := os.Lstat(path)
	return info, 0, err
}
