// Package target turns what a user typed into a place in the code, and completes
// it for the shell.
package target

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// address is a target as it is written: path, path:line or path::name.
type address struct {
	path string
	line int
	name string
}

const maxTargetBytes = 4096

func parseAddress(target string) (address, error) {
	if len(target) > maxTargetBytes {
		return address{}, usage.Errorf("the target is longer than %d bytes; give path, path:line or path::Class.method", maxTargetBytes)
	}
	if file, name, found := strings.Cut(target, "::"); found {
		if !code.IsLabel(name) {
			name = strings.TrimSuffix(lang.Dotted(name), "()")
		}
		if name == "" {
			return address{}, notAName(name)
		}
		return address{path: file, name: name}, nil
	}
	a := address{path: target}
	// Compilers and editors add a column.
	for range 2 {
		colon := strings.LastIndexByte(a.path, ':')
		line, err := strconv.Atoi(a.path[colon+1:])
		if colon < 0 || err != nil {
			break
		}
		if a.path, a.line = a.path[:colon], line; line < 1 {
			return address{}, usage.Errorf("the target %q has line %d, but lines count from 1", target, line)
		}
	}
	return a, nil
}

// FromRoot returns a path that was written in the folder base as one from the root.
func FromRoot(root, base, written string) (relative string, isInside bool) {
	if !filepath.IsAbs(written) {
		// On Windows, a path such as \src\a.py starts from the top of the current drive.
		if written != "" && os.IsPathSeparator(written[0]) {
			base = filepath.VolumeName(base) + string(filepath.Separator)
		}
		written = filepath.Join(base, written)
	}
	// The root's path has no symbolic links, but the written one may, as /tmp does on
	// macOS. Its last parts may not exist yet, so the longest folder that does is resolved.
	dir, rest := filepath.Dir(written), filepath.Base(written)
	for ; dir != filepath.Dir(dir); dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
			break
		}
	}
	relative, err := filepath.Rel(root, filepath.Join(dir, rest))
	if isInside = err == nil && filepath.IsLocal(relative); isInside {
		relative = asOnDisk(root, relative)
	}
	return filepath.ToSlash(relative), isInside
}

// Relative returns a path that was typed in dir, or in the root if that is empty, as one from the root.
func Relative(snapshot *index.Snapshot, dir, written string) (string, error) {
	relative, isInside := FromRoot(snapshot.Root, cmp.Or(dir, snapshot.Root), written)
	// featlens prints paths from the root, so those work from any folder.
	if printed, ok := FromRoot(snapshot.Root, snapshot.Root, written); ok && !snapshot.Has(relative) && snapshot.Has(printed) {
		return printed, nil
	}
	if !isInside {
		return "", usage.Errorf("%q is outside the repository %s; give a path inside it, or choose another with --repo",
			written, snapshot.Root)
	}
	return relative, nil
}

func nearestPaths(snapshot *index.Snapshot, written string) string {
	return nearest(written, snapshot.Paths(), path.Base)
}

// nearest lists the names most like the written one, as a whole and in their last part.
func nearest(written string, names []string, last func(string) string) string {
	const shown, compared = 5, 200
	if len(names) == 0 {
		return ""
	}
	written = strings.ToLower(text.Clip(written, compared))
	distances := make(map[string]int, len(names))
	for _, name := range names {
		lower := strings.ToLower(name)
		distances[name] = levenshtein.ComputeDistance(written, lower) + 2*levenshtein.ComputeDistance(last(written), last(lower))
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return "\nThe nearest names are:\n  " + strings.Join(names[:min(shown, len(names))], "\n  ")
}
