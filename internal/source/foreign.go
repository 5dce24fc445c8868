package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// Dependencies says how to recognise the folders that hold other people's code.
// Names such as vendor, build and env are often a project's own packages, so a
// name alone counts only if a tool reserves it.
type Dependencies struct {
	// Folders are reserved names. Such a folder is neither listed nor written.
	Folders []string
	// Markers name an entry that shows its folder to be an installed environment,
	// which is neither listed nor written.
	Markers []string
	// Vendored are globs of a folder's name and a file that a vendoring tool leaves
	// in it, such as "vendor/modules.txt". The folder is listed but never written.
	Vendored []string
	// Manifests are globs of files that list what was installed beside them, a path
	// at the start of each line. Those paths are listed but never written.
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
	if hasAttribute(top, filepath.ToSlash(strings.TrimPrefix(full[len(top):], string(filepath.Separator))), "linguist-vendored") {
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
	find := func(glob string) []string {
		found, _ := fs.Glob(os.DirFS(dir), glob)
		return found
	}
	if isGitFolder(dir, dir) {
		return "is a .git folder"
	}
	for _, marker := range d.markers() {
		if find(marker) != nil {
			return "holds installed or cached files, as its " + marker + " shows"
		}
	}
	for _, glob := range d.Vendored {
		name, marker, _ := strings.Cut(glob, "/")
		if named, _ := path.Match(name, strings.ToLower(filepath.Base(dir))); named && find(marker) != nil {
			return "holds vendored code, as its " + find(marker)[0] + " shows"
		}
	}
	return ""
}

// installedAs takes a new file in an installed package to belong to that package.
func (d Dependencies) installedAs(dir, below string) string {
	entry, _, _ := strings.Cut(below, "/")
	for _, glob := range d.Manifests {
		manifests, _ := fs.Glob(os.DirFS(dir), glob)
		for _, manifest := range manifests {
			listed, _ := Read(dir, manifest)
			for line := range strings.Lines(string(listed)) {
				if end := strings.IndexAny(line, "/,\r\n"); end > 0 && strings.EqualFold(line[:end], entry) {
					return fmt.Sprintf("holds %s as vendored code, as its %s shows", entry, manifest)
				}
			}
		}
	}
	return ""
}

// hasAttribute reports whether the last line of git's attribute files that
// matches file sets the attribute. Unlike git, it lets "libs/" and "libs/*" cover
// all that is below, which is what their authors mean. Git itself isn't asked,
// since in a partial clone it would fetch an attribute file that isn't checked out.
func hasAttribute(top, file, attribute string) (isSet bool) {
	read := func(dir string, lines []byte) {
		for line := range strings.Lines(string(lines)) {
			line = strings.TrimSpace(line)
			quoted, err := strconv.QuotedPrefix(line)
			fields := strings.Fields(line[len(quoted):])
			pattern, _ := strconv.Unquote(quoted)
			if err != nil && len(fields) > 0 {
				pattern, fields = fields[0], fields[1:]
			}
			for _, field := range fields {
				name, value, _ := strings.Cut(field, "=")
				if strings.TrimLeft(name, "-!") == attribute && (rules{foldCase: true}).with(dir, []byte(pattern)).ignores(file, false) {
					isSet = name == attribute && value != "false"
				}
			}
		}
	}
	dir := ""
	for name := range strings.SplitAfterSeq(file, "/") {
		lines, _ := Read(top, dir+".gitattributes")
		read(dir, lines)
		dir += name
	}
	_, commonDir := gitFolders(top)
	lines, _ := readGitFile(filepath.Join(commonDir, "info", "attributes"))
	read("", lines)
	return isSet
}
