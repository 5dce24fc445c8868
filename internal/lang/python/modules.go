package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// layout maps between import paths and files. A module is identified by its
// location: a path with no extension, which for a package is its folder.
type layout struct {
	*lang.Workspace
	roots    resolve.Memo[string, string]
	located  resolve.Memo[specifier, string]
	packages map[string][]string
	projects resolve.Memo[string, *project]
}

type specifier struct{ dir, module string }

// aboveRoot is the source root of a repository whose own folder is a package.
const aboveRoot = ".."

func locationOf(filePath string) string {
	location := strings.TrimSuffix(filePath, path.Ext(filePath))
	if path.Base(location) == "__init__" {
		return path.Dir(location)
	}
	return location
}

// fileAt returns the path of the module's source, or "" for a namespace package.
func (l *layout) fileAt(location string) string {
	for _, suffix := range []string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"} {
		if candidate := strings.TrimPrefix(location+suffix, "./"); l.Has(candidate) {
			return candidate
		}
	}
	return ""
}

func (l *layout) moduleAt(location string) (module *code.Entity, exists bool) {
	if file := l.File(l.fileAt(location)); file != nil {
		return file.Module(), true
	}
	return nil, l.exists(location)
}

func (l *layout) exists(location string) bool {
	return l.fileAt(location) != "" || len(l.Under(location)) > 0
}

func (l *layout) isPackage(dir string) bool {
	return l.Has(path.Join(dir, "__init__.py")) || l.Has(path.Join(dir, "__init__.pyi"))
}

func (l *layout) isMarkedRoot(dir string) bool {
	return slices.ContainsFunc(rootMarkers, func(marker string) bool { return l.Has(path.Join(dir, marker)) })
}

// moduleName returns the import path of a file.
func (l *layout) moduleName(filePath string) string {
	location := locationOf(filePath)
	if name := l.mountedName(location); name != "" {
		return name
	}
	switch root := l.rootOf(path.Dir(filePath)); root {
	case aboveRoot:
		location = path.Join(l.Name, location)
	case location:
		location = "__init__"
	default:
		location = strings.TrimPrefix(location, root+"/")
	}
	return strings.ReplaceAll(location, "/", ".")
}

// rootOf returns the folder from which the modules in dir are imported.
func (l *layout) rootOf(dir string) string {
	return l.roots.Get(dir, func() string { return l.findRoot(dir) })
}

func (l *layout) findRoot(dir string) string {
	parent, isPackage := path.Dir(dir), l.isPackage(dir)
	switch {
	case dir == "." && isPackage && !l.isMarkedRoot(dir) && isIdentifier(l.Name):
		return aboveRoot
	case dir == "." || !isIdentifier(path.Base(dir)) && !l.isPackage(parent):
		return dir
	case !isPackage && l.isDeclaredRoot(dir, ""):
		return dir
	case !isPackage && (path.Base(dir) == "src" || l.isMarkedRoot(dir)) && (parent == "." || !l.isPackage(parent)):
		return dir
	}
	outer := l.rootOf(parent)
	if outer != parent && l.insidePackage(parent, outer) {
		return outer
	}
	// The folders between outer and here may be namespace packages or mere
	// containers such as backend/. How the code imports itself tells which.
	if root := l.rootInUse(dir, outer); root != "" {
		return root
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(dir, outer+"/"), "/")
	if isPackage && path.Base(outer) != "src" && !l.isDeclaredRoot(outer, top) {
		return parent
	}
	return outer
}

func (l *layout) insidePackage(dir, root string) bool {
	for ; dir != root && dir != "."; dir = path.Dir(dir) {
		if l.isPackage(dir) {
			return true
		}
	}
	return root == aboveRoot
}

// evidenceFiles bounds how many files of each folder are read to find a root.
const evidenceFiles = 8

// rootInUse returns the folder, from dir's parent up to outer, from which the
// nearby files import dir, or "".
func (l *layout) rootInUse(dir, outer string) string {
	var roots []string
	for root := dir; root != outer && root != "."; {
		root = path.Dir(root)
		roots = append(roots, root)
	}
	if len(roots) == 1 {
		return roots[0]
	}
	for _, near := range append([]string{dir}, roots...) {
		paths := l.In(near)
		if near == dir {
			paths = l.Under(dir)
		}
		for _, filePath := range paths[:min(len(paths), evidenceFiles)] {
			if root := l.rootSeenFrom(filePath, dir, roots); root != "" {
				return root
			}
		}
	}
	return ""
}

func (l *layout) rootSeenFrom(filePath, dir string, roots []string) string {
	file := l.File(filePath)
	if file == nil {
		return ""
	}
	for _, imported := range file.Imports {
		top, _, _ := strings.Cut(imported.Module, ".")
		if top == "" || isStandardModule(top) {
			continue
		}
		for _, root := range roots {
			location := path.Join(root, strings.ReplaceAll(imported.Module, ".", "/"))
			if strings.HasPrefix(dir+"/", path.Join(root, top)+"/") && l.exists(location) {
				return root
			}
		}
	}
	return ""
}

// locate returns the location of the module that a file names, or "".
func (l *layout) locate(file *code.File, module string) string {
	dir := path.Dir(file.Path)
	return l.located.Get(specifier{dir, module}, func() string { return l.search(dir, module) })
}

func (l *layout) search(dir, module string) string {
	name := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return l.firstExisting(path.Join(dir, strings.Repeat("../", dots-1), relative))
	}
	top, below, _ := strings.Cut(relative, "/")
	root := l.rootOf(dir)
	if isStandardModule(top) {
		// A folder such as html/ or test/ with no __init__.py hides nothing.
		if l.fileAt(path.Join(root, top)) == "" {
			return ""
		}
		return l.firstExisting(path.Join(root, relative))
	}
	candidates := []string{path.Join(root, relative)}
	if top == l.Name && l.isPackage(".") {
		candidates = append(candidates, path.Join(".", below))
	}
	// A script's own folder is on the path, and Python 2 looks beside the importer.
	for near := dir; ; near = path.Dir(near) {
		if near == dir || !l.isPackage(near) {
			candidates = append(candidates, path.Join(near, relative), path.Join(near, "src", relative))
		}
		if near == "." {
			break
		}
	}
	if location := l.firstExisting(append(candidates, l.declaredLocations(dir, module)...)...); location != "" {
		return location
	}
	// A package in another root is meant only if no other root has one of that name.
	var elsewhere []string
	for _, folder := range l.foldersNamed(top) {
		if location := path.Join(folder, below); l.exists(location) && l.rootOf(folder) == path.Dir(folder) {
			elsewhere = append(elsewhere, location)
		}
	}
	if len(elsewhere) == 1 {
		return elsewhere[0]
	}
	return ""
}

func (l *layout) firstExisting(locations ...string) string {
	if i := slices.IndexFunc(locations, l.exists); i >= 0 {
		return locations[i]
	}
	return ""
}

func (l *layout) foldersNamed(name string) []string {
	if l.packages == nil {
		l.packages = map[string][]string{}
		seen := map[string]bool{}
		for _, folder := range l.Paths {
			for slash := strings.LastIndexByte(folder, '/'); slash > 0 && !seen[folder[:slash]]; {
				folder = folder[:slash]
				seen[folder] = true
				slash = strings.LastIndexByte(folder, '/')
				l.packages[folder[slash+1:]] = append(l.packages[folder[slash+1:]], folder)
			}
		}
	}
	return l.packages[name]
}

func isIdentifier(name string) bool { return name != "" && name[0] > '9' && leadingWord(name) == name }
