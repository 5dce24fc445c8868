package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A repository is git's knowledge of one work tree. Outside any work tree it
// has the user's settings and tracks nothing.
type repository struct {
	anchor
	top       string
	gitDir    string // This work tree's own state.
	commonDir string // The state that linked worktrees share.
	config    gitConfig

	tracked    func() ([]string, error)
	submodules func() []string
}

// openRepository reads the settings of the work tree at top, which may be "".
func openRepository(top string, at anchor) *repository {
	r := &repository{anchor: at, top: top}
	if top != "" {
		r.gitDir = filepath.Join(top, ".git")
		r.gitDir = followPointer(r.gitDir, "gitdir: ", r.gitDir)
		r.commonDir = followPointer(filepath.Join(r.gitDir, "commondir"), "", r.gitDir)
	}
	r.config = loadGitConfig(r.gitDir, r.commonDir)
	r.tracked = sync.OnceValues(r.readTracked)
	r.submodules = sync.OnceValue(r.readSubmodules)
	return r
}

// followPointer returns the folder named in file after prefix, else fallback.
func followPointer(file, prefix, fallback string) string {
	data, err := readGitFile(file)
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !ok {
		return fallback
	}
	return relativeTo(filepath.Dir(file), target)
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// excludes returns the rules that come from outside the work tree. As in git, a
// file that can't be read counts as empty.
func (r *repository) excludes(at anchor) rules {
	found := rules{anchor: at, foldCase: r.config.ignoreCase}
	if r.config.excludesFile != "" {
		patterns, _ := readGitFile(relativeTo(r.top, r.config.excludesFile))
		found = found.with("", patterns)
	}
	if r.commonDir != "" && at == r.anchor {
		patterns, _ := readGitFile(filepath.Join(r.commonDir, "info", "exclude"))
		found = found.with("", patterns)
	}
	return found
}

func (r *repository) readTracked() ([]string, error) {
	if r.gitDir == "" {
		return nil, nil
	}
	paths, err := readIndex(r.gitDir, r.config.hashSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return paths, err
}

// tracks reports whether the index holds path, which is relative to the root.
// A path that ends in a slash stands for anything in that folder.
func (r *repository) tracks(path string) (bool, error) {
	tracked, err := r.tracked()
	path = r.locate(path)
	i, found := slices.BinarySearch(tracked, path)
	if folder, ok := strings.CutSuffix(path, "/"); ok {
		_, isSubmodule := slices.BinarySearch(tracked, folder)
		found = isSubmodule || i < len(tracked) && strings.HasPrefix(tracked[i], path)
	}
	return found, err
}

func (r *repository) readSubmodules() (dirs []string) {
	if r.top == "" {
		return nil
	}
	data, _ := Read(r.top, ".gitmodules")
	for entry := range configEntries(data) {
		if entry.section == "submodule" && entry.key == "path" {
			dirs = append(dirs, strings.TrimSuffix(entry.value, "/")+"/")
		}
	}
	return dirs
}

func (r *repository) hasSubmodule(dir string) bool {
	return slices.Contains(r.submodules(), r.locate(dir))
}
