package apply

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A repository's folder under writes/ in the data folder holds:
//
//	lock          locked by the process that is writing; the system frees it at a kill
//	pending.json  a record of the write that is under way, in place before it starts
//	original-*    originals that couldn't be put back, which are never deleted
const (
	lockFile      = "lock"
	pendingFile   = "pending.json"
	recordVersion = 1
)

// record is all that it takes to undo a write.
type record struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	// Temporary and NewFolders, innermost first, are what the write may create
	// besides the file.
	Temporary  string   `json:"temporary"`
	NewFolders []string `json:"new_folders"`
	// OnTrial is set if the write stands only once a test has passed.
	OnTrial  bool    `json:"on_trial"`
	Original version `json:"original"`
	Written  version `json:"written"`
}

// Writer changes the files of one repository so that no failure, a kill included,
// loses an original or leaves a file half-written. It serves one goroutine.
type Writer struct {
	root, dir string
	say       func(string)
	// seen holds each size that the file has had, with the last second it had it.
	seen map[int]int64
}

// NewWriter keeps its records below data, the user's data folder. It touches
// nothing yet. say hears what the user must know.
func NewWriter(root, data string, say func(string)) *Writer {
	sum := sha256.Sum256([]byte(root))
	return &Writer{root: root, dir: filepath.Join(data, "writes", fmt.Sprintf("%x", sum[:12])), say: say, seen: map[int]int64{}}
}

func (w *Writer) pending() string { return filepath.Join(w.dir, pendingFile) }

// Check returns the reason why a file can't be written, so that trouble shows
// before a model is paid. Write checks again.
func (w *Writer) Check(file string) error {
	if err := checkWritable(w.root, file); err != nil {
		return err
	}
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return fmt.Errorf("the original can't be saved before a write: %w; set FEATLENS_DATA to a folder that you can write", err)
	}
	return nil
}

// Recover finishes what a killed process left undone, if there is anything.
func (w *Writer) Recover() error {
	if _, err := os.Stat(w.pending()); err != nil {
		return nil
	}
	lock := flock.New(filepath.Join(w.dir, lockFile))
	if locked, err := lock.TryLock(); !locked {
		return err // Its owner is still at work.
	}
	defer func() { _ = lock.Unlock() }()
	return w.recoverLocked()
}

func (w *Writer) recoverLocked() error {
	saved, err := os.ReadFile(w.pending())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var r record
	if err == nil {
		err = json.Unmarshal(saved, &r)
	}
	if err != nil || r.Version != recordVersion {
		return fmt.Errorf("%s records an unfinished write, but is damaged or from a newer featlens; upgrade, or move it away", w.pending())
	}
	restored, err := w.undo(r)
	if restored {
		w.say(fmt.Sprintf("restored %s, which an earlier generate was testing when it was killed", r.Path))
	}
	return err
}

// undo removes what a write left behind, and takes back one that is on trial.
func (w *Writer) undo(r record) (restored bool, err error) {
	dir, err := os.OpenRoot(w.root)
	if err != nil {
		return false, err
	}
	defer func() { _ = dir.Close() }()
	_ = dir.Remove(r.Temporary)
	if untouched, _ := holds(w.root, r.Path, r.Original); r.OnTrial && !untouched {
		switch err := w.replace(r, r.Written, r.Original); {
		case errors.Is(err, ErrChangedMeanwhile):
			return false, w.keepOriginal(r)
		case err != nil:
			return false, fmt.Errorf("restoring %s: %w; the original is saved, and the next generate tries again", r.Path, err)
		}
		restored = true
	}
	for _, folder := range r.NewFolders {
		_ = dir.Remove(folder) // This fails unless it is empty.
	}
	return restored, os.Remove(w.pending())
}

func (w *Writer) keepOriginal(r record) error {
	message := r.Path + " was changed while it was being tested, so it stays as it is"
	if r.Original.Exists {
		kept := filepath.Join(w.dir, "original-"+time.Now().Format("20060102-150405.000-")+path.Base(r.Path))
		if err := writeDurably(kept, r.Original.Bytes); err != nil {
			return fmt.Errorf("keeping the original of %s: %w", r.Path, err)
		}
		message += "; the original is in " + kept
	}
	w.say(message)
	return os.Remove(w.pending())
}

// Write makes the change. With a test, the change stands only if the test passes;
// otherwise the original comes back, and the error is the test's.
func (w *Writer) Write(ctx context.Context, change Change, test func(context.Context) error) error {
	if err := w.Check(change.Path); err != nil {
		return err
	}
	// One write at a time, or a test would judge another's change too.
	lock := flock.New(filepath.Join(w.dir, lockFile))
	if locked, _ := lock.TryLock(); !locked {
		w.say("waiting for another generate that is writing in this repository")
		if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
			return fmt.Errorf("waiting to write: %w", err)
		}
	}
	defer func() { _ = lock.Unlock() }()
	if err := errors.Join(w.recoverLocked(), ctx.Err()); err != nil {
		return err
	}
	r, err := w.save(change, test != nil)
	if err != nil {
		return fmt.Errorf("saving the original of %s: %w", change.Path, err)
	}
	if err = w.replace(r, r.Original, r.Written); err != nil {
		r.OnTrial = false
		err = fmt.Errorf("writing %s: %w", change.Path, err)
	} else if test != nil {
		err = test(ctx)
	}
	if err == nil {
		return os.Remove(w.pending())
	}
	if _, undoErr := w.undo(r); undoErr != nil {
		return undoErr
	}
	return err
}

func (w *Writer) save(change Change, onTrial bool) (record, error) {
	r := record{
		Version: recordVersion, Path: change.Path, OnTrial: onTrial,
		Temporary: path.Join(path.Dir(change.Path), ".featlens-"+strings.ToLower(rand.Text()[:10])+".tmp"),
		Original:  version{!change.IsNew, change.Before}, Written: version{true, change.After},
	}
	for folder := path.Dir(change.Path); folder != "."; folder = path.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(w.root, folder)); err != nil {
			r.NewFolders = append(r.NewFolders, folder)
		}
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		return r, err
	}
	return r, writeDurably(w.pending(), encoded)
}

// replace never gives two versions of one size the same second, since caches of
// compiled code, such as Python's, would take them for one.
func (w *Writer) replace(r record, from, to version) error {
	if info, err := os.Stat(filepath.Join(w.root, r.Path)); err == nil {
		w.seen[int(info.Size())] = info.ModTime().Unix()
	}
	// The clock that stamps files may lag by a few milliseconds.
	const lag = 20 * time.Millisecond
	if wait := time.Until(time.Unix(w.seen[len(to.Bytes)]+1, 0).Add(lag)); wait <= time.Second+lag {
		time.Sleep(wait)
	}
	return replace(w.root, r.Path, r.Temporary, from, to)
}

// writeDurably is for the folder's own files, and needs the lock.
func writeDurably(name string, content []byte) error {
	unfinished := filepath.Join(filepath.Dir(name), "unfinished")
	file, err := os.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(unfinished, name)
}
