package apply

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"featlens/internal/source"
)

// ErrChangedMeanwhile is the refusal to overwrite what someone else has saved.
var ErrChangedMeanwhile = errors.New("the file changed meanwhile")

// version is a file's bytes, or its absence.
type version struct {
	Exists bool   `json:"exists"`
	Bytes  []byte `json:"bytes"`
}

func (v version) equal(other version) bool {
	return v.Exists == other.Exists && bytes.Equal(v.Bytes, other.Bytes)
}

// isBetween reports whether v could be left by overwriting a with b, or b with a, and stopping part way.
func (v version) isBetween(a, b version) bool {
	for i, c := range v.Bytes {
		if (i >= len(a.Bytes) || a.Bytes[i] != c) && (i >= len(b.Bytes) || b.Bytes[i] != c) {
			return false
		}
	}
	return v.Exists && len(v.Bytes) >= min(len(a.Bytes), len(b.Bytes))
}

func (w *Writer) read(file string) (version, error) {
	raw, err := source.Read(w.root, file)
	if errors.Is(err, fs.ErrNotExist) {
		return version{}, nil
	}
	return version{true, raw}, err
}

func (w *Writer) holds(file string, v version) bool {
	now, err := w.read(file)
	return err == nil && now.equal(v)
}

// replace takes the record's file from one version to another. It writes a
// temporary file first, so that a full disk shows before the real one is touched.
// A rename is one step, but would lose hard links, another owner and extended
// attributes, so a file that has any of those is overwritten in place.
func (w *Writer) replace(r record, from, to version) error {
	w.awaitNewSecond(r.Path, len(to.Bytes))
	dir, err := os.OpenRoot(w.root)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	mode := r.Mode
	if info, err := dir.Lstat(r.Path); err == nil {
		mode = info.Mode()
	}
	if to.Exists {
		_ = dir.Remove(r.Temporary)
		defer func() { _ = dir.Remove(r.Temporary) }()
		if err := create(dir, r.Temporary, to.Bytes, mode); err != nil {
			return err
		}
	}
	canRename := !from.Exists || differOnlyInContent(filepath.Join(w.root, r.Path), filepath.Join(w.root, r.Temporary))
	// This comes last, to leave the least time for another writer.
	switch {
	case !w.holds(r.Path, from):
		return ErrChangedMeanwhile
	case !to.Exists:
		return dir.Remove(r.Path)
	case canRename:
		return dir.Rename(r.Temporary, r.Path)
	}
	if err := errors.Join(dir.Remove(r.Temporary), os.WriteFile(w.at(overwritingFile), nil, 0o600)); err != nil {
		return err
	}
	if err := overwrite(dir, r.Path, to.Bytes, mode); err != nil {
		return err
	}
	return os.Remove(w.at(overwritingFile))
}

// create writes a new file. A mode of zero gives it the usual one, 0666 less the umask.
func create(dir *os.Root, name string, content []byte, mode fs.FileMode) error {
	if err := dir.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	initial := fs.FileMode(0o600)
	if mode == 0 {
		initial = 0o666
	}
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, initial)
	if err != nil {
		return err
	}
	return fill(file, content, mode)
}

func overwrite(dir *os.Root, name string, content []byte, mode fs.FileMode) error {
	file, err := dir.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return fill(file, content, mode)
}

// fill makes content all that the file holds, and closes it.
func fill(file *os.File, content []byte, mode fs.FileMode) error {
	_, err := file.Write(content)
	if err == nil {
		err = file.Truncate(int64(len(content)))
	}
	// The mode comes last, because a write clears setuid and setgid. Only the owner may set it.
	if mode != 0 {
		_ = file.Chmod(mode)
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// awaitNewSecond never lets two versions of one size have the same second, since
// caches of compiled code, such as Python's, would take them for one.
func (w *Writer) awaitNewSecond(file string, size int) {
	if info, err := os.Stat(filepath.Join(w.root, file)); err == nil {
		w.seen[int(info.Size())] = info.ModTime().Unix()
	}
	// The clock that stamps files may lag by a few milliseconds.
	const lag = 20 * time.Millisecond
	if wait := time.Until(time.Unix(w.seen[size]+1, 0).Add(lag)); wait <= time.Second+lag {
		time.Sleep(wait)
	}
}
