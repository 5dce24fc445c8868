package apply

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

// changedError is the refusal to put an original over someone's later edit. It says where the original is.
type changedError struct{ error }

// Undo takes back the last write, and returns what it did. If the file has changed
// since, it refuses, and that write stays the last. With skip, it forgets the write
// and leaves the file alone.
func (w *Writer) Undo(ctx context.Context, skip bool) (string, error) {
	nothing := fmt.Errorf("there is no write to undo in %s", w.root)
	if !w.has(".") {
		return "", nothing
	}
	unlock, err := w.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	// What a killed process left is the last write.
	name := w.unfinished()
	if done := w.done(); name == "" && len(done) > 0 {
		name = done[len(done)-1]
	} else if name == "" {
		return "", nothing
	}
	r, err := w.load(name)
	if err != nil {
		return "", err
	}
	if skip {
		where, err := w.keepOriginal(r)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Left %s as it is; %s", r.Path, where), w.forget(name, r)
	}
	if err := w.checkWritable(r.Path); err != nil {
		return "", fmt.Errorf("%w and undo again", err)
	}
	switch restored, err := w.takeBack(name, r); {
	case errors.As(err, new(changedError)):
		return "", fmt.Errorf("%w\nTo leave that write and reach the ones before it, run 'featlens undo --skip'", err)
	case err != nil:
		return "", err
	case !restored:
		return r.Path + " was already as it had been before the write.", nil
	case !r.Original.Exists:
		return "Removed " + r.Path + ".", nil
	}
	return "Restored " + r.Path + ".", nil
}

// Recover finishes what a killed process left undone, if there is anything.
func (w *Writer) Recover() error {
	if w.unfinished() == "" {
		return nil
	}
	lock := flock.New(w.at(lockFile))
	if locked, err := lock.TryLock(); !locked {
		return err // Its owner is still at work.
	}
	defer func() { _ = lock.Unlock() }()
	return w.recoverLocked()
}

func (w *Writer) recoverLocked() error {
	name := w.unfinished()
	if name == "" {
		return nil
	}
	r, err := w.load(name)
	if err != nil {
		return err
	}
	// A write with no test stands once it is whole.
	if name == pendingFile && !r.OnTrial && w.holds(r.Path, r.Written) {
		_ = os.Remove(w.at(overwritingFile))
		return w.remember()
	}
	restored, err := w.takeBack(name, r)
	if errors.As(err, new(changedError)) {
		w.say(err.Error())
		return w.forget(name, r)
	}
	if restored {
		w.say(fmt.Sprintf("restored %s, which an earlier featlens was writing or testing when it stopped", r.Path))
	}
	return err
}

// takeBack restores the original of the record of that name, and forgets the
// record. After an error the record is still there.
func (w *Writer) takeBack(name string, r record) (restored bool, err error) {
	now, unreadable := w.read(r.Path)
	isTorn := w.has(overwritingFile) && (now.isBetween(r.Original, r.Written) || now.isBetween(r.Original, r.last()))
	switch {
	case unreadable == nil && now.equal(r.Original):
		return false, w.forget(name, r)
	case unreadable != nil || !now.equal(r.Written) && !now.equal(r.last()) && !isTorn:
		where, err := w.keepOriginal(r)
		if err != nil {
			return false, err
		}
		return false, changedError{fmt.Errorf("%s has changed since featlens wrote it, so it stays as it is; %s", r.Path, where)}
	}
	if err := w.displace(r, now); err != nil {
		return false, err
	}
	if name != pendingFile {
		if err := robustio.Rename(w.at(name), w.at(undoingFile)); err != nil {
			return false, err
		}
		name = undoingFile
	}
	if err := w.replace(r, now, r.Original); err != nil {
		return false, fmt.Errorf("restoring %s: %w; the original is saved, and 'featlens undo' tries again", r.Path, err)
	}
	return true, w.forget(name, r)
}

// displace keeps text that featlens didn't write, since a formatter's work can't be told from a person's.
func (w *Writer) displace(r record, text version) error {
	if !text.Exists || text.equal(r.Written) {
		return nil
	}
	kept, err := w.keep("displaced", r.Path, text.Bytes)
	if err == nil {
		w.say(fmt.Sprintf("%s no longer held exactly what featlens wrote; that text is in %s", r.Path, kept))
	}
	return err
}

func (w *Writer) keepOriginal(r record) (where string, err error) {
	if !r.Original.Exists {
		return "it didn't exist before the write", nil
	}
	kept, err := w.keep("original", r.Path, r.Original.Bytes)
	return "the original is in " + kept, err
}

// forget removes a record, and what its write left beside the file.
func (w *Writer) forget(name string, r record) error {
	if dir, err := os.OpenRoot(w.root); err == nil {
		_ = dir.Remove(r.Temporary)
		for _, folder := range r.NewFolders {
			// Removing a folder fails unless it is empty, but a file of that name would go.
			if info, err := dir.Lstat(folder); err == nil && info.IsDir() {
				_ = dir.Remove(folder)
			}
		}
		_ = dir.Close()
	}
	_ = os.Remove(w.at(overwritingFile))
	return os.Remove(w.at(name))
}
