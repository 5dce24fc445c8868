package source

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A globber returns the paths in one folder that match a glob.
type globber func(glob string) []string

func globberIn(dir string) globber {
	return func(glob string) []string {
		found, _ := fs.Glob(os.DirFS(dir), glob)
		return found
	}
}

// among returns a globber for a folder that has been read, which touches the disk only if an entry may match.
func (find globber) among(entries []fs.DirEntry) globber {
	return func(glob string) []string {
		first, _, _ := strings.Cut(glob, "/")
		ending := first[strings.LastIndexAny(first, "*?]")+1:]
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), ending) }) {
			return find(glob)
		}
		return nil
	}
}

// vendorMark returns the file in dir by which one of the globs shows it to hold vendored code, or "".
func vendorMark(globs []string, dir string, find globber) string {
	for _, glob := range globs {
		name, marker, _ := strings.Cut(glob, "/")
		if named, _ := path.Match(name, strings.ToLower(filepath.Base(dir))); named {
			if found := find(marker); found != nil {
				return found[0]
			}
		}
	}
	return ""
}

// installed maps the entries of dir that were installed there, in lower case, to the manifest that lists each.
func (d Dependencies) installed(dir string, find globber) (entries map[string]string) {
	for _, glob := range d.Manifests {
		for _, manifest := range find(glob) {
			if entries == nil {
				entries = map[string]string{}
			}
			listed, _ := Read(dir, manifest)
			for line := range strings.Lines(string(listed)) {
				if end := strings.IndexAny(line, "/,\r\n"); end > 0 {
					entries[strings.ToLower(line[:end])] = manifest
				}
			}
		}
	}
	return entries
}

// installedAs takes a new file in an installed package to belong to that package.
func (d Dependencies) installedAs(dir, below string) string {
	entry, _, _ := strings.Cut(below, "/")
	if manifest := d.installed(dir, globberIn(dir))[strings.ToLower(entry)]; manifest != "" {
		return fmt.Sprintf("holds %s as vendored code, as its %s shows", entry, manifest)
	}
	return ""
}

const (
	attributesFile    = ".gitattributes"
	vendoredAttribute = "linguist-vendored"
)

// attributes are the lines of git's attribute files that set or unset linguist-vendored, the weakest first.
// Git itself isn't asked, since in a partial clone it would fetch an attribute file that isn't checked out.
type attributes []attributeLine

type attributeLine struct {
	pattern rules
	isSet   bool
}

// with adds the lines of a file in dir, which is given from the top of the work tree.
func (a attributes) with(dir string, lines []byte) attributes {
	for line := range strings.Lines(strings.TrimPrefix(string(lines), utf8BOM)) {
		line = strings.TrimSpace(line)
		quoted, err := strconv.QuotedPrefix(line)
		fields := strings.Fields(line[len(quoted):])
		pattern, _ := strconv.Unquote(quoted)
		if err != nil && len(fields) > 0 {
			pattern, fields = fields[0], fields[1:]
		}
		for _, field := range fields {
			if name, value, _ := strings.Cut(field, "="); strings.TrimLeft(name, "-!") == vendoredAttribute {
				matcher := rules{foldCase: true}.with(dir, []byte(pattern))
				a = append(slices.Clip(a), attributeLine{matcher, name == vendoredAttribute && value != "false"})
			}
		}
	}
	return a
}

// attributesAbove returns the lines in the folders that lead from top to a path, and the
// repository's own, which overrule any folder's.
func attributesAbove(top, below string) (inFolders, overruling attributes) {
	dir := ""
	for name := range strings.SplitAfterSeq(below, "/") {
		if name != "" {
			lines, _ := Read(top, dir+attributesFile)
			inFolders, dir = inFolders.with(dir, lines), dir+name
		}
	}
	_, commonDir := gitFolders(top)
	lines, _ := readGitFile(filepath.Join(commonDir, "info", "attributes"))
	return inFolders, overruling.with("", lines)
}

// marks reports whether the last line that matches the file sets the attribute, and returns
// otherwise if none does. Unlike git, it lets "libs/" and "libs/*" cover all that is below,
// which is what their authors mean.
func (a attributes) marks(file string, otherwise bool) bool {
	for _, line := range slices.Backward(a) {
		if line.pattern.ignores(file, false) {
			return line.isSet
		}
	}
	return otherwise
}

// vendoring is what a folder of the walk knows of other people's code.
type vendoring struct {
	// rootInTree is the root's path from the top of the work tree, where patterns start.
	rootInTree            string
	inFolders, overruling attributes
	// isWhole is set in and below a vendored folder.
	isWhole   bool
	installed map[string]string
}

func rootVendoring(top, rootInTree string) vendoring {
	v := vendoring{rootInTree: rootInTree}
	v.inFolders, v.overruling = attributesAbove(top, rootInTree)
	// The user chose the root, so if it is vendored as a whole, it is the code in question.
	if rootInTree != "" && v.covers("_") {
		v.inFolders, v.overruling = nil, nil
	}
	return v
}

// enter moves on to dir, a folder in the present one, and reports whether it is a mirror.
func (v *vendoring) enter(w *walker, dir string, entries []fs.DirEntry) (isMirror bool) {
	full := w.absolute(dir)
	find := globberIn(full).among(entries)
	if find(attributesFile) != nil {
		lines, _ := Read(w.root, dir+attributesFile)
		v.inFolders = v.inFolders.with(v.rootInTree+dir, lines)
	}
	v.isWhole = v.isWhole || v.isInstalled(dir) || dir != "" && vendorMark(w.dependencies.Vendored, full, find) != ""
	v.installed = w.dependencies.installed(full, find)
	// A root with the manifest of just one package is that package, unpacked.
	if dir == "" && len(slices.Compact(slices.Collect(maps.Values(v.installed)))) == 1 {
		v.installed = nil
	}
	return dir != "" && vendorMark(w.dependencies.Mirrors, full, find) != ""
}

func (v *vendoring) isInstalled(entry string) bool {
	return v.installed != nil && v.installed[strings.ToLower(path.Base(entry))] != ""
}

// covers reports whether a file in the present folder is vendored. Unsetting the attribute
// claims a file for the project, whatever folder it is in.
func (v *vendoring) covers(file string) bool {
	isVendored := v.isWhole || v.isInstalled(file)
	if len(v.inFolders)+len(v.overruling) == 0 {
		return isVendored
	}
	return v.overruling.marks(v.rootInTree+file, v.inFolders.marks(v.rootInTree+file, isVendored))
}
