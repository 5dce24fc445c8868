package testrun

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Scratch is a copy of a project that may be changed and run.
type Scratch struct {
	// Root is the copy, which lies in the temporary folder dir.
	Root          string
	dir, original string
	// stamps describe the copy's entries that are as in the original.
	stamps map[string]stamp
	// clock is the time of the last file that was put.
	clock time.Time
}

type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{mode: info.Mode()}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// NewScratch copies nothing until a file is put.
func NewScratch(project string) (*Scratch, error) {
	original, err := filepath.EvalSymlinks(project)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "featlens-eval")
	if err != nil {
		return nil, fmt.Errorf("making a scratch folder: %w", err)
	}
	s := &Scratch{dir: dir, Root: filepath.Join(dir, "project"), original: original, clock: time.Now()}
	return s, os.Mkdir(s.Root, 0o700)
}

// Remove deletes the copy.
func (s *Scratch) Remove() { _ = os.RemoveAll(s.dir) }

// Put makes the copy equal the original but for one file, whatever earlier runs did to it.
func (s *Scratch) Put(path string, content []byte) error {
	if err := s.restore(); err != nil {
		return err
	}
	// Python trusts its bytecode if the source has the same size and second, so each version gets a
	// second of its own. It is later than what the original has built, or make would keep that.
	s.clock = s.clock.Add(time.Second)
	path = filepath.Join(s.Root, path)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(path, s.clock, s.clock)
}

func (s *Scratch) restore() error {
	if err := errors.Join(s.dropChanged(), s.copyMissing()); err != nil {
		return fmt.Errorf("copying %s: %w", s.original, err)
	}
	return nil
}

// dropChanged keeps bytecode, since compiling a project can take longer than a test.
func (s *Scratch) dropChanged() error {
	intact := map[string]stamp{}
	err := filepath.WalkDir(s.Root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return os.RemoveAll(path)
		}
		if info, err := entry.Info(); err == nil && s.stamps[path] == stampOf(info) {
			intact[path] = s.stamps[path]
			return nil
		}
		if entry.Name() != bytecodeFolder {
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	s.stamps = intact
	return err
}

const bytecodeFolder = "__pycache__"

func (s *Scratch) copyMissing() error {
	return filepath.WalkDir(s.original, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, err := filepath.Rel(s.original, from)
		if err != nil {
			return err
		}
		to := filepath.Join(s.Root, relative)
		if _, isIntact := s.stamps[to]; isIntact {
			return nil
		}
		switch isLeftOut := entry.Name() == ".git" || entry.Name() == bytecodeFolder || from == s.dir; {
		case isLeftOut && entry.IsDir():
			return fs.SkipDir
		case isLeftOut:
			return nil
		case entry.IsDir():
			err = os.Mkdir(to, 0o700)
		case entry.Type().IsRegular():
			err = copyFile(from, to)
		default:
			// A link is aimed at the copy, and one that leaves the project is
			// dropped, or a test could write through it.
			target, linkErr := filepath.EvalSymlinks(from)
			inside, _ := filepath.Rel(s.original, target)
			if linkErr != nil || target == from || !filepath.IsLocal(inside) {
				return nil
			}
			err = os.Symlink(filepath.Join(s.Root, inside), to)
		}
		if err != nil {
			return err
		}
		info, err := os.Lstat(to)
		if err == nil {
			s.stamps[to] = stampOf(info)
		}
		return err
	})
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, info.Mode().Perm()|0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
