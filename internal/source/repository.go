package source

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// A repository is git's knowledge of one work tree. Outside any work tree it
// has the user's settings and tracks nothing.
type repository struct {
	anchor
	top       string
	gitDir    string // This work tree's own state.
	commonDir string // The state that linked worktrees share.

	excludesFiles        []string
	ignoreCase, isSHA256 bool

	tracked    func() ([]string, error)
	submodules func() []string
}

// openRepository reads the settings of the work tree at top, which may be "".
func openRepository(ctx context.Context, top string, at anchor) *repository {
	r := &repository{anchor: at, top: top}
	if top != "" {
		r.gitDir, r.commonDir = gitFolders(top)
	}
	r.loadConfig(ctx)
	r.tracked = sync.OnceValues(r.readTracked)
	r.submodules = sync.OnceValue(r.readSubmodules)
	return r
}

func gitFolders(top string) (gitDir, commonDir string) {
	gitDir = filepath.Join(top, ".git")
	gitDir = realPath(followPointer(gitDir, "gitdir: ", gitDir))
	return gitDir, realPath(followPointer(filepath.Join(gitDir, "commondir"), "", gitDir))
}

// isWorkTree is false for a .git that git passes over, such as an empty folder.
func isWorkTree(dir string) bool { return isGitFolder(gitFolders(dir)) }

func isGitFolder(gitDir, commonDir string) bool {
	return !slices.ContainsFunc([]string{gitDir + "/HEAD", commonDir + "/objects", commonDir + "/refs"}, func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	})
}

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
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

// relativeTo leaves ".." to the system, since it leads elsewhere after a symbolic link.
func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// excludes returns the rules that come from outside the work tree. As in git, a
// file that can't be read counts as empty.
func (r *repository) excludes(at anchor) rules {
	found := rules{anchor: at, foldCase: r.ignoreCase}
	for _, file := range r.excludesFiles {
		patterns, _ := readGitFile(relativeTo(r.top, expandPath(file)))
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
	hashSize := sha1.Size
	if r.isSHA256 {
		hashSize = sha256.Size
	}
	paths, err := readIndex(r.gitDir, hashSize)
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
	return found || strings.HasSuffix(path, "/") && i < len(tracked) && strings.HasPrefix(tracked[i], path), err
}

func (r *repository) readSubmodules() (dirs []string) {
	if r.top == "" {
		return nil
	}
	data, _ := Read(r.top, ".gitmodules")
	for key, value := range skimConfig(data) {
		if key == "path" {
			dirs = append(dirs, strings.TrimSuffix(value, "/")+"/")
		}
	}
	return dirs
}

func (r *repository) hasSubmodule(dir string) bool {
	return slices.Contains(r.submodules(), r.locate(dir))
}
