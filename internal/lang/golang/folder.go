package golang

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

// A folder holds a package, its external tests, and any programs that a build
// constraint keeps out of it.
type folder struct {
	*linker
	dir   string
	paths []string

	indexed  resolve.Memo[string, bool]
	complete bool
	searched resolve.Memo[string, bool]
	declared resolve.Memo[declarationKey, []*code.Entity]
	// methods is keyed by the name of the receiver.
	methods resolve.Memo[string, []*code.Entity]

	main         *code.File
	mainKnown    bool
	ownPath      string
	imports      []string
	dependencies []*folder
}

type declarationKey struct{ receiver, name string }

// A search of the index for a name costs about as much as decoding this many
// files, and a query looks for dozens of names.
const (
	filesPerSearch = 20
	largeFolder    = 200
)

func (l *linker) folderAt(dir string) *folder {
	return l.folders.Get(dir, func() *folder {
		return &folder{linker: l, dir: dir, paths: slices.DeleteFunc(l.In(dir), func(p string) bool { return !strings.HasSuffix(p, ".go") })}
	})
}

// packageAt returns nil for a folder that holds no Go file.
func (l *linker) packageAt(dir string) *folder {
	if f := l.folderAt(dir); len(f.paths) > 0 {
		return f
	}
	return nil
}

func (l *linker) folderOf(file *code.File) *folder {
	state := l.stateOf(file)
	if state.folder == nil {
		state.folder = l.folderAt(path.Dir(file.Path))
	}
	return state.folder
}

func (f *folder) importPath() string {
	if f.ownPath == "" {
		f.ownPath = f.linker.importPath(f.dir)
	}
	return f.ownPath
}

// mainFile returns the file that stands for the package that importers get, or nil.
func (f *folder) mainFile() *code.File {
	if f.mainKnown {
		return f.main
	}
	f.mainKnown = true
	for _, filePath := range f.paths {
		if isTestFile(filePath) {
			continue
		}
		file := f.File(filePath)
		if file == nil || file.Package == "" || f.buildOf(file).ignored {
			continue
		}
		if f.buildOf(file).usual {
			f.main = file
			break
		}
		f.main = cmp.Or(f.main, file)
	}
	return f.main
}

func (f *folder) packageName() string {
	if file := f.mainFile(); file != nil {
		return file.Package
	}
	return ""
}

// packageName puts a file that has no package clause yet in its folder's package.
func (l *linker) packageName(file *code.File) string {
	if file.Package != "" {
		return file.Package
	}
	return l.folderOf(file).packageName()
}

func (l *linker) samePackage(a, b *code.File) bool {
	return l.folderOf(a) == l.folderOf(b) && l.packageName(a) == l.packageName(b)
}

func (f *folder) index(filePath string) {
	if f.indexed[filePath] {
		return
	}
	f.indexed.Set(filePath, true)
	file := f.File(filePath)
	if file == nil {
		return
	}
	for i, e := range file.Entities {
		if i > 0 && e.Parent == 0 && !e.Is(code.Hidden) {
			// Most names are declared once, and their lists can be part of the file's.
			key := declarationKey{e.Receiver, e.Name}
			list := f.declared[key]
			if list == nil {
				list = file.Entities[i : i+1 : i+1]
			} else {
				list = append(list, e)
			}
			f.declared.Set(key, list)
			if e.Receiver != "" {
				f.methods.Set(e.Receiver, append(f.methods[e.Receiver], e))
			}
		}
	}
}

// indexFor loads the files that the viewer may see, or in a large folder only
// those that may declare the name, if one is given.
func (f *folder) indexFor(viewer *code.File, name string) {
	withTests := isTestFile(viewer.Path) && f.folderOf(viewer) == f
	switch {
	case f.complete && (!withTests || len(f.indexed) == len(f.paths)), f.searched[name]:
	case name != "" && len(f.paths) > largeFolder && len(f.searched) < len(f.paths)/filesPerSearch:
		f.searched.Set(name, true)
		for _, filePath := range f.Declaring(name) {
			if _, found := slices.BinarySearch(f.paths, filePath); found {
				f.index(filePath)
			}
		}
	default:
		paths, entities := slices.DeleteFunc(slices.Clone(f.paths), func(p string) bool { return !withTests && isTestFile(p) }), 0
		for _, filePath := range paths {
			if file := f.File(filePath); file != nil {
				entities += len(file.Entities)
			}
		}
		if f.declared == nil {
			f.declared = make(resolve.Memo[declarationKey, []*code.Entity], entities/2)
		}
		for _, filePath := range paths {
			f.index(filePath)
		}
		f.complete = true
	}
}

// sees reports whether a file's declarations exist for the viewer at all.
func (l *linker) sees(viewer, file *code.File) bool {
	together := l.folderOf(viewer) == l.folderOf(file)
	switch {
	case viewer == file:
		return true
	case isTestFile(file.Path) && (!together || !isTestFile(viewer.Path)):
		return false
	}
	return !l.buildOf(file).ignored || together && l.buildOf(viewer).ignored
}

// twins returns a package's declarations of one name, as in x_linux.go and
// x_windows.go. The first is the one that the viewer is most likely built with.
func (f *folder) twins(viewer *code.File, packageName string, key declarationKey) []*code.Entity {
	f.indexFor(viewer, key.name)
	var twins []*code.Entity
	for _, e := range f.declared[key] {
		if f.linker.packageName(e.File) == packageName && f.sees(viewer, e.File) {
			twins = append(twins, e)
		}
	}
	rank := func(e *code.Entity) int {
		switch {
		case e.File == viewer:
			return 0
		case !f.builtTogether(viewer, e.File):
			return 3
		case f.buildOf(e.File).usual:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(twins, func(a, b *code.Entity) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.File.Path, b.File.Path))
	})
	return twins
}

func (f *folder) find(viewer *code.File, packageName string, key declarationKey) *code.Entity {
	if twins := f.twins(viewer, packageName, key); len(twins) > 0 {
		return twins[0]
	}
	return nil
}

// exported returns what an importer gets by that name, or nil.
func (f *folder) exported(viewer *code.File, name string) *code.Entity {
	if !token.IsExported(name) {
		return nil
	}
	return f.find(viewer, f.packageName(), declarationKey{name: name})
}

// twinsOf returns the top-level declarations that share e's name, e first.
func (l *linker) twinsOf(viewer *code.File, e *code.Entity) []*code.Entity {
	twins := []*code.Entity{e}
	if !isOutline(e) && l.buildOf(e.File).constraint != nil {
		for _, twin := range l.folderOf(e.File).twins(viewer, l.packageName(e.File), declarationKey{e.Receiver, e.Name}) {
			if twin != e {
				twins = append(twins, twin)
			}
		}
	}
	return twins
}

// importPaths returns what the package imports, tests aside, sorted.
func (f *folder) importPaths() []string {
	if f.imports != nil {
		return f.imports
	}
	f.imports = []string{}
	for _, filePath := range f.paths {
		if isTestFile(filePath) {
			continue
		}
		if file := f.File(filePath); file != nil && !f.buildOf(file).ignored && file.Package == f.packageName() {
			for _, imp := range file.Imports {
				f.imports = append(f.imports, imp.Module)
			}
		}
	}
	slices.Sort(f.imports)
	f.imports = slices.Compact(f.imports)
	return f.imports
}

// importedPackages returns the repository's packages among importPaths.
func (f *folder) importedPackages() []*folder {
	// A folder whose files all lack a package clause, as one may while it is being written, has no main file.
	if f.dependencies == nil && f.mainFile() != nil {
		f.dependencies = []*folder{}
		for _, importPath := range f.importPaths() {
			if dependency := f.imported(f.mainFile(), code.Import{Module: importPath}); dependency != nil {
				f.dependencies = append(f.dependencies, dependency)
			}
		}
	}
	return f.dependencies
}
