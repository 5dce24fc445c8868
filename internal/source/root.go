// Package source decides which files belong to a repository and gives their
// bytes. It runs nothing but "git config", writes nothing and knows no programming language.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Root returns the repository that dir is in: the nearest enclosing git work
// tree, else dir. With exact it is dir itself. The result is absolute and free
// of symbolic links. The home folder and the file-system root are refused.
func Root(dir string, exact bool) (string, error) {
	resolved, err := resolveFolder(dir)
	if err != nil {
		return "", err
	}
	if what := tooBroad(resolved); what != "" {
		const remedy = "run inside the project's folder, or name it with --repo"
		return "", fmt.Errorf("%s is %s, which holds far more than one project: %s", resolved, what, remedy)
	}
	if exact {
		return resolved, nil
	}
	// A dotfiles repository makes the home folder a work tree, but no project.
	if top := workTree(resolved); top != "" && tooBroad(top) == "" {
		return top, nil
	}
	return resolved, nil
}

func resolveFolder(dir string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("folder %s: %w: check the path", dir, fs.ErrNotExist)
	case err != nil:
		return "", fmt.Errorf("finding folder %s: %w", dir, err)
	case !info.IsDir():
		return "", fmt.Errorf("%s is not a folder: name the project's folder", dir)
	}
	return resolved, nil
}

// tooBroad says what dir is if it can't be a project, and "" otherwise.
func tooBroad(dir string) string {
	if filepath.Dir(dir) == dir {
		return "the root of the file system"
	}
	// Identity, unlike spelling, holds across links and case-blind file systems.
	home, homeErr := os.Stat(homeFolder())
	info, err := os.Stat(dir)
	if homeErr == nil && err == nil && os.SameFile(home, info) {
		return "your home folder"
	}
	return ""
}

// homeFolder returns "" for a user who has none.
func homeFolder() string {
	home, _ := os.UserHomeDir()
	return home
}

// workTree returns the nearest folder at or above dir that holds .git, or "". As
// in git, a .git folder that is no repository gives way to a work tree above it.
func workTree(dir string) string {
	outer := func() string {
		if parent := filepath.Dir(dir); parent != dir {
			return workTree(parent)
		}
		return ""
	}
	info, err := os.Lstat(filepath.Join(dir, ".git"))
	if err != nil {
		return outer()
	}
	if info.IsDir() && !isWorkTree(dir) {
		return cmp.Or(outer(), dir)
	}
	return dir
}
