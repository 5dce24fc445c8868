package apply

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"featlens/internal/source"
)

// Writer changes the files of one repository so that no failure, a kill included,
// loses an original or anyone's edit. It serves one goroutine.
type Writer struct {
	root, dir    string
	dependencies source.Dependencies
	say          func(string)
	// seen holds each size that the file has had, with the last second it had it.
	seen map[int]int64
}

// NewWriter keeps its records below data, the user's data folder. It touches
// nothing yet. say hears what the user must know.
func NewWriter(root, data string, dependencies source.Dependencies, say func(string)) *Writer {
	sum := sha256.Sum256([]byte(root))
	dir := filepath.Join(data, "writes", fmt.Sprintf("%x", sum[:12]))
	return &Writer{root: root, dir: dir, dependencies: dependencies, say: say, seen: map[int]int64{}}
}

// Check returns the reason why a file can't be written, so that trouble shows
// before a model is paid. Write checks again.
func (w *Writer) Check(file string) error {
	if err := w.dependencies.CheckOwn(w.root, file); err != nil {
		return fmt.Errorf("%w, and featlens writes only a project's own code; leave out --write to get a diff", err)
	}
	// Reading refuses a path that leaves the root or goes through a symbolic link.
	if _, err := w.read(file); err != nil {
		return err
	}
	if err := w.checkWritable(file); err != nil {
		return fmt.Errorf("%w, or leave out --write to get a diff", err)
	}
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return fmt.Errorf("the original can't be saved before a write: %w; set FEATLENS_DATA to a folder that you can write", err)
	}
	return nil
}

// checkWritable looks at the mode as well, since root may open any file.
func (w *Writer) checkWritable(file string) error {
	info, err := os.Lstat(filepath.Join(w.root, file))
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	opened, err := os.OpenFile(filepath.Join(w.root, file), os.O_WRONLY, 0)
	_ = opened.Close()
	switch {
	case errors.Is(err, errInUse):
		return fmt.Errorf("%s is in use by another program; close it there", file)
	case err != nil || info.Mode()&0o222 == 0:
		return fmt.Errorf("%s is read-only; make it writable", file)
	}
	return nil
}

// lock allows one write at a time, or a test would judge another's change too.
func (w *Writer) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(w.at(lockFile))
	if locked, _ := lock.TryLock(); !locked {
		w.say("waiting for another featlens that is writing in this repository")
		if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
			return nil, fmt.Errorf("waiting to write: %w", err)
		}
	}
	return func() { _ = lock.Unlock() }, nil
}

// Write makes the change. With a test, the change stands only if the test passes;
// otherwise the original comes back, and the error is the test's.
func (w *Writer) Write(ctx context.Context, change Change, test func(context.Context) error) error {
	if len(change.After) > source.MaxFileSize {
		return fmt.Errorf("%s would be too large to read back and undo; leave out --write to get a diff", change.Path)
	}
	if err := w.Check(change.Path); err != nil {
		return err
	}
	unlock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := errors.Join(w.recoverLocked(), ctx.Err()); err != nil {
		return err
	}
	r := w.newRecord(change, test != nil)
	if err := w.savePending(r); err != nil {
		return fmt.Errorf("saving the original of %s: %w", change.Path, err)
	}
	if err = w.replace(r, r.Original, r.Written); err != nil {
		err = fmt.Errorf("writing %s: %w", change.Path, err)
		if !w.has(overwritingFile) {
			return errors.Join(err, w.forget(pendingFile, r))
		}
	} else if test != nil {
		err = w.try(ctx, &r, test)
	}
	switch {
	case err == nil && r.Written.equal(r.Original):
		return w.forget(pendingFile, r)
	case err == nil:
		return w.remember()
	}
	// The test's failure isn't wrapped, so that no repair is asked for a file that wasn't restored.
	if _, undoErr := w.takeBack(pendingFile, r); undoErr != nil {
		return fmt.Errorf("%s\n%w", err.Error(), undoErr)
	}
	return err
}

func (w *Writer) newRecord(change Change, onTrial bool) record {
	r := record{
		Version: recordVersion, Path: change.Path, OnTrial: onTrial,
		Temporary: temporaryBeside(change.Path), NewFolders: MissingFolders(w.root, change.Path),
		Original: version{!change.IsNew, change.Before}, Written: version{true, change.After},
	}
	if info, err := os.Lstat(filepath.Join(w.root, change.Path)); err == nil {
		r.Mode = info.Mode()
	}
	return r
}

func temporaryBeside(file string) string {
	return path.Join(path.Dir(file), ".featlens-"+strings.ToLower(rand.Text()[:10])+".tmp")
}

// MissingFolders returns the folders that writing a file would make, the innermost first.
func MissingFolders(root, file string) (missing []string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(root, folder)); err != nil {
			missing = append(missing, folder)
		}
	}
	return missing
}

// try runs the test, and records what a formatter in it made of the file.
func (w *Writer) try(ctx context.Context, r *record, test func(context.Context) error) error {
	relink, release := holdLinks(filepath.Join(w.root, r.Path))
	defer release()
	err := test(ctx)
	now, unreadable := w.read(r.Path)
	if unreadable == nil && !now.equal(r.Written) {
		r.Tested = &now
		// Without this record the text counts as someone's later edit, which is safe.
		_ = w.savePending(*r)
	}
	// A formatter that replaces the file leaves the failed code under its other names.
	if temporary := filepath.Join(w.root, r.Temporary); err != nil && unreadable == nil && relink(temporary) {
		if w.holds(r.Temporary, r.Written) && w.displace(*r, now) == nil && w.holds(r.Path, now) {
			_ = os.Rename(temporary, filepath.Join(w.root, r.Path))
		}
	}
	return err
}
