package target

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// asOnDisk gives a local path the letter case of its folders and its file, as far as they exist. macOS and Windows open a file by
// any spelling, but the index and git know it by one.
func asOnDisk(root, path string) string {
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		return path
	}
	dir, names := root, strings.Split(path, string(filepath.Separator))
	for i, name := range names {
		// On a volume that tells cases apart, another spelling is another file.
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			break
		}
		entries, _ := os.ReadDir(dir)
		alike := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !strings.EqualFold(entry.Name(), name) })
		if len(alike) == 1 {
			names[i] = alike[0].Name()
		}
		dir = filepath.Join(dir, name)
	}
	return filepath.Join(names...)
}
