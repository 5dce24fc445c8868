package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

// A new import is written as the code around it writes its own.

// maxWitnesses bounds the files that are read for a habit, in each folder and for each name.
const maxWitnesses = 10

// witnesses returns the file, then others of its folder, and then those of the nearest folder above that has any.
func (l *linker) witnesses(file *code.File) [][]*code.File {
	return l.witnessed.Get(file, func() [][]*code.File {
		circles := [][]*code.File{{file}}
		for dir := file.Path; dir != "." && len(circles) < 3; {
			dir = path.Dir(dir)
			if files := l.someOf(l.In(dir), file); files != nil {
				circles = append(circles, files)
			}
		}
		return circles
	})
}

// someOf loads a few of the paths, other than that of the file.
func (l *linker) someOf(paths []string, except *code.File) (files []*code.File) {
	for i := range min(len(paths), maxWitnesses) {
		if file := l.File(paths[i*len(paths)/min(len(paths), maxWitnesses)]); file != nil && file.Path != except.Path {
			files = append(files, file)
		}
	}
	return files
}

// poll returns the sum of the votes of the imports in the first circle of files in which that isn't zero.
func poll(circles [][]*code.File, vote func(*code.File, code.Import) int) (sum int) {
	for _, files := range circles {
		for _, file := range files {
			for _, imported := range file.Imports {
				sum += vote(file, imported)
			}
		}
		if sum != 0 {
			break
		}
	}
	return sum
}

// relativeName returns how the file names a module with leading dots, and their number. That is zero for
// a module outside the file's top package.
func (l *linker) relativeName(file *code.File, module string) (name string, dots int) {
	own, other := strings.Split(l.Name(file.Module()), "."), strings.Split(module, ".")
	if !strings.HasPrefix(path.Base(file.Path), "__init__.") {
		own = own[:len(own)-1]
	}
	shared := 0
	for shared < min(len(own), len(other)) && own[shared] == other[shared] {
		shared++
	}
	if shared == 0 {
		return "", 0
	}
	dots = len(own) - shared + 1
	return strings.Repeat(".", dots) + strings.Join(other[shared:], "."), dots
}

// asUsual makes an absolute name relative where the nearby imports that reach as far are. Many
// projects write ".models" within an application, and the full name for another's.
func (l *linker) asUsual(file *code.File, module string) string {
	const far = 3
	relative, dots := l.relativeName(file, module)
	if dots == 0 || l.locate(file, relative) != l.locate(file, module) {
		return module
	}
	if poll(l.witnesses(file), func(witness *code.File, imported code.Import) int {
		theirs, vote := len(imported.Module)-len(strings.TrimLeft(imported.Module, ".")), 1
		if theirs == 0 {
			_, theirs = l.relativeName(witness, imported.Module)
			vote = -1
		}
		// A package's __init__.py gathers its names in a way of its own.
		if min(theirs, far) != min(dots, far) || witness != file && strings.HasSuffix(witness.Path, "__init__.py") {
			return 0
		}
		return vote
	}) > 0 {
		return relative
	}
	return module
}

// usualSource returns the file to import a top-level definition from: the outermost package that
// passes it on, unless others go past that to its module. Code within a package doesn't import from
// it, since the package may be half loaded then.
func (l *linker) usualSource(file *code.File, e *code.Entity) *code.File {
	source := e.File
	for dir := path.Dir(e.File.Path); dir != "." && l.isPackage(dir) && !strings.HasPrefix(file.Path, dir+"/"); dir = path.Dir(dir) {
		barrel := l.File(l.fileAt(dir))
		if barrel == nil || barrel == e.File || l.Global(barrel, e.Name).Entity != e || l.specifierOf(file, barrel) == "" {
			continue
		}
		votes := func(only string) func(*code.File, code.Import) int {
			return func(witness *code.File, imported code.Import) int {
				if imported.Name == "" || only != "" && imported.Name != only || strings.HasPrefix(witness.Path, dir+"/") {
					return 0
				}
				switch location := l.locate(witness, imported.Module); {
				case location == dir && !l.exists(path.Join(dir, imported.Name)):
					return 1
				case location == locationOf(source.Path):
					return -1
				}
				return 0
			}
		}
		circles := append(slices.Clip(l.witnesses(file)), l.someOf(l.Mentioning(e.Name), file))
		sum := poll(circles, votes(e.Name))
		// What a package imports for type checkers alone, or for its own use, is no offer.
		if sum == 0 && passesOn(barrel, e.Name) && poll(circles, votes("")) >= 0 || sum > 0 {
			source = barrel
		}
	}
	return source
}

func passesOn(barrel *code.File, name string) bool {
	return !barrel.IsUnchecked(name) && starExports(barrel.Module(), name) && !slices.ContainsFunc(barrel.Imports, func(i code.Import) bool {
		return i.Name == "TYPE_CHECKING" || i.Local == name && !i.Unused && barrel.Module().Extra == 0
	})
}
