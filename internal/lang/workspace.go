package lang

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/parallel"
)

// Workspace is a linker's view of the repository.
type Workspace struct {
	// Name is the name of the root folder.
	Name string
	// Paths lists the language's source and project files, sorted.
	Paths []string
	// File returns a source file's facts, the same pointer each time, or nil.
	File func(path string) *code.File
	// ProjectFile returns the text of a project file, or nil.
	ProjectFile func(path string) []byte
	// Settings returns the text of any file that the project's tools read, or nil. It may be
	// missing from Paths: a configuration can extend a file of any name, or a generated one.
	Settings func(path string) []byte
	// Unread serves HasUnread. It is nil where there is no disk.
	Unread func(dir string, matches func(base string) bool) bool
	// Declaring returns the paths of the files that may declare an entity with
	// that name, sorted. It scans the whole index, so it suits a last resort.
	Declaring func(name string) []string
	// Mentioning is like Declaring for the files that may refer to something by that name.
	Mentioning func(name string) []string
	// Importing is like Declaring for the files that may import or export something by that name.
	Importing func(name string) []string
	// Deriving is like Declaring for the files that may extend something by that name, or
	// import or export it under another. Linkers don't use it.
	Deriving func(name string) []string
	// Shared holds what all the linkers of one state of the repository have made of its project files. It may be nil.
	Shared *parallel.Memo
}

// Has reports whether the path is in Paths.
func (w *Workspace) Has(path string) bool {
	_, found := slices.BinarySearch(w.Paths, path)
	return found
}

// HasUnread reports whether a folder may hold a file with a matching name that isn't indexed: one that is
// ignored, as generated code often is, or skipped. Such a file may declare what seems to be missing.
func (w *Workspace) HasUnread(dir string, matches func(base string) bool) bool {
	return w.Unread != nil && w.Unread(dir, matches)
}

// HasUnreadModule is HasUnread for a module at a path with no extension, which may be a file or a folder.
func (w *Workspace) HasUnreadModule(location string, isModule func(base string) bool) bool {
	isNamed := func(base string) bool { return isModule(base) && strings.HasPrefix(base, path.Base(location)+".") }
	return w.HasUnread(path.Dir(location), isNamed) || w.HasUnread(location, isModule)
}

// Under returns the paths at any depth below the folder; "." is the root.
func (w *Workspace) Under(dir string) []string {
	if dir == "." || dir == "" {
		return w.Paths
	}
	from, _ := slices.BinarySearch(w.Paths, dir+"/")
	to, _ := slices.BinarySearch(w.Paths, dir+"0") // '0' follows '/'.
	return w.Paths[from:to]
}

// In returns the paths directly in the folder; "." is the root.
func (w *Workspace) In(dir string) []string {
	prefix := len(dir) + 1
	if dir == "." || dir == "" {
		prefix = 0
	}
	var paths []string
	for _, path := range w.Under(dir) {
		if !strings.Contains(path[prefix:], "/") {
			paths = append(paths, path)
		}
	}
	return paths
}
