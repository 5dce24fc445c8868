package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"featlens/internal/source"
)

// ErrChangedMeanwhile is the refusal to overwrite what someone else has saved.
var ErrChangedMeanwhile = errors.New("the file changed meanwhile")

// version is a file's bytes, or its absence.
type version struct {
	Exists bool   `json:"exists"`
	Bytes  []byte `json:"bytes"`
}

// holds reports whether the file is at that version.
func holds(root, file string, v version) (bool, error) {
	raw, err := source.Read(root, file)
	if errors.Is(err, fs.ErrNotExist) {
		return !v.Exists, nil
	}
	return err == nil && v.Exists && bytes.Equal(raw, v.Bytes), err
}

// replace takes a file from one version to another in one step, by way of a
// temporary file beside it. The mode and, where allowed, the owner stay.
func replace(root, file, temporary string, from, to version) error {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	if to.Exists {
		defer func() { _ = dir.Remove(temporary) }()
		if err := writeLike(dir, temporary, file, to.Bytes); err != nil {
			return err
		}
	}
	// This comes last, to leave the least time for another writer.
	if same, err := holds(root, file, from); err != nil {
		return err
	} else if !same {
		return ErrChangedMeanwhile
	}
	if !to.Exists {
		return dir.Remove(file)
	}
	return dir.Rename(temporary, file)
}

func writeLike(dir *os.Root, name, model string, content []byte) error {
	if err := dir.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	mode := newFileMode
	info, missing := dir.Lstat(model)
	if missing == nil {
		mode = 0o600
	}
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil && missing == nil {
		copyOwner(file, info)
		err = file.Chmod(info.Mode())
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// checkWritable refuses a file that is marked read-only, which a rename would
// replace all the same.
func checkWritable(root, file string) error {
	if info, err := os.Lstat(path.Join(root, file)); err == nil && info.Mode()&0o222 == 0 {
		return fmt.Errorf("%s is read-only; make it writable, or leave out --write to get a diff", file)
	}
	return nil
}
