package source

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Dependencies says how to recognise the folders that hold other people's code.
// Names such as vendor, build and env are often a project's own packages, so a
// name alone counts only if a tool reserves it. None of them is ever written.
type Dependencies struct {
	// Folders are reserved names. Such a folder is not listed.
	Folders []string
	// Markers name an entry that shows its folder to be an installed environment,
	// which is not listed.
	Markers []string
	// Vendored are globs of a folder's name and a file that a vendoring tool leaves in it, such as
	// "_vendor/vendor.txt". The project imports such code by its own paths, so it is listed, as vendored.
	Vendored []string
	// Mirrors are like Vendored for a copy of what a package manager would fetch, such as
	// "vendor/modules.txt". The project works the same without it, so it is not listed.
	Mirrors []string
	// Manifests are globs of files that list what was installed beside them, a path
	// at the start of each line. Those paths are vendored.
	Manifests []string
}

func (d Dependencies) reserved() []string {
	return append([]string{".git", ".hg", ".svn", ".bzr", ".jj", ".pijul", ".sl", "_darcs"}, d.Folders...)
}

// markers adds CACHEDIR.TAG, with which tools of any language mark their caches.
func (d Dependencies) markers() []string { return append([]string{"CACHEDIR.TAG"}, d.Markers...) }

// CheckOwn returns an error that says why, unless file is the project's own to
// change. The file is relative to root and need not exist.
func (d Dependencies) CheckOwn(root, file string) error {
	full, top := filepath.Join(root, file), cmp.Or(workTree(root), root)
	for dir := filepath.Dir(full); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		why := d.reservedAs(dir)
		// A project may well be kept in its own environment, so markers count only below its top.
		if why == "" && len(dir) > len(top) {
			why = d.markedAs(dir)
		}
		if why == "" && len(dir) >= len(top) {
			why = d.installedAs(dir, filepath.ToSlash(full[len(dir)+1:]))
		}
		if why != "" {
			return fmt.Errorf("%s is in %s, which %s", file, dir, why)
		}
	}
	inTree := filepath.ToSlash(strings.TrimPrefix(full[len(top):], string(filepath.Separator)))
	if inFolders, overruling := attributesAbove(top, inTree); overruling.marks(inTree, inFolders.marks(inTree, false)) {
		return fmt.Errorf("%s is vendored, since git's attributes mark it linguist-vendored", file)
	}
	return nil
}

// reservedAs compares identities as well as names, because a folder may be
// reached both as deps and through a link called node_modules.
func (d Dependencies) reservedAs(dir string) string {
	info, _ := os.Stat(dir)
	for _, name := range d.reserved() {
		isReserved := strings.EqualFold(filepath.Base(dir), name)
		for above := dir; !isReserved && above != filepath.Dir(above); {
			above = filepath.Dir(above)
			linked, err := os.Stat(filepath.Join(above, name))
			isReserved = err == nil && os.SameFile(info, linked)
		}
		if isReserved {
			return "is a " + name + " folder"
		}
	}
	return ""
}

func (d Dependencies) markedAs(dir string) string {
	find := globberIn(dir)
	if isGitFolder(dir, dir) {
		return "is a .git folder"
	}
	for _, marker := range d.markers() {
		if find(marker) != nil {
			return "holds installed or cached files, as its " + marker + " shows"
		}
	}
	if mark := vendorMark(slices.Concat(d.Vendored, d.Mirrors), dir, find); mark != "" {
		return "holds vendored code, as its " + mark + " shows"
	}
	return ""
}
