package rank

import (
	"path"
	"strings"

	"featlens/internal/forest"
	"featlens/internal/index"
	"featlens/internal/text"
)

// ModulePath returns a path without its extension, and without the name of a file that stands for its folder.
func ModulePath(filePath string) string {
	if index.StandsForFolder(filePath) && strings.Contains(filePath, "/") {
		return path.Dir(filePath)
	}
	return strings.TrimSuffix(filePath, path.Ext(filePath))
}

// foldPath makes the spellings of a path equal: user-profile, user_profile and UserProfile.
func foldPath(filePath string) string { return text.Fold(strings.ReplaceAll(filePath, "-", "")) }

// pathName is what a file is called, folded. For a file such as index.ts that is its folder's name.
type pathName struct{ stem, folder string }

func newPathName(filePath string) pathName {
	module := ModulePath(filePath)
	stem, _, _ := strings.Cut(path.Base(module), ".")
	return pathName{foldPath(stem), foldPath(path.Base(path.Dir(module)))}
}

// in says how another file's folded path has the name, from 0 to 1, and whether it has the folder.
func (n pathName) in(folded string) (stem, folder float32) {
	const shortest = 3
	base := folded[strings.LastIndexByte(folded, '/')+1:]
	if len(n.stem) >= shortest && strings.Contains(folded, n.stem) {
		if stem = 0.3; strings.Contains(base, n.stem) {
			own, _, _ := strings.Cut(base, ".")
			stem += 0.7 * min(float32(len(n.stem))/float32(len(own)+1), 1)
		}
	}
	return stem, forest.Flag(len(n.folder) >= shortest && strings.Contains(folded, n.folder))
}
