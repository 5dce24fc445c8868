package apply

// A repository's folder under writes/ in the data folder holds:
//
//	lock           locked by the process that is writing; the system frees it at a kill
//	pending.json   the record of the write that is under way, in place before it starts
//	done-N.json    the records of the writes that stand, the highest N last
//	undoing.json   the record of the write that is being undone
//	overwriting    there while a file is overwritten in place, and so may be torn
//	original-*     originals that weren't put back, which are never deleted
//	displaced-*    text that gave way to an original, which is never deleted
//
// A record moves between its three names by a rename, which is one step and needs no room. On Windows that
// is tried for a while, since a virus scanner holds a new file open, and an open file can't be renamed.

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	lockFile        = "lock"
	pendingFile     = "pending.json"
	undoingFile     = "undoing.json"
	overwritingFile = "overwriting"
	doneFormat      = "done-%09d.json"
	recordVersion   = 1
)

// UndoLimit is how many writes of a repository are remembered.
const UndoLimit = 20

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
	// Tested is what the test left, if that isn't what was written.
	Tested *version `json:"tested,omitempty"`
	// Mode is the original's, for when a test deletes the file.
	Mode fs.FileMode `json:"mode,omitempty"`
}

// last returns the version that the write and its test left.
func (r record) last() version {
	if r.Tested != nil {
		return *r.Tested
	}
	return r.Written
}

func (w *Writer) at(name string) string { return filepath.Join(w.dir, name) }

func (w *Writer) has(name string) bool {
	_, err := os.Stat(w.at(name))
	return err == nil
}

// unfinished returns the name of the record that is under way, or "".
func (w *Writer) unfinished() string {
	for _, name := range []string{pendingFile, undoingFile} {
		if w.has(name) {
			return name
		}
	}
	return ""
}

// done returns the names of the records of the writes that stand, oldest first.
func (w *Writer) done() []string {
	names, _ := fs.Glob(os.DirFS(w.dir), "done-*.json")
	return names
}

func (w *Writer) load(name string) (r record, err error) {
	saved, err := os.ReadFile(w.at(name))
	if err != nil {
		return r, err
	}
	if json.Unmarshal(saved, &r) != nil || r.Version != recordVersion {
		return r, fmt.Errorf("%s records a write, but is damaged or from a newer featlens; upgrade, or move it away", w.at(name))
	}
	return r, nil
}

func (w *Writer) savePending(r record) error {
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return w.writeDurably(pendingFile, encoded)
}

// remember makes the pending write the last that stands, and forgets the oldest.
func (w *Writer) remember() error {
	done, last := w.done(), 0
	if len(done) > 0 {
		_, _ = fmt.Sscanf(done[len(done)-1], doneFormat, &last)
	}
	if err := robustio.Rename(w.at(pendingFile), w.at(fmt.Sprintf(doneFormat, last+1))); err != nil {
		return err
	}
	for _, name := range done[:max(0, len(done)+1-UndoLimit)] {
		_ = os.Remove(w.at(name))
	}
	return nil
}

// keep saves text as a plain file, and returns where. The same text gets the same name.
func (w *Writer) keep(kind, file string, text []byte) (string, error) {
	const longestName = 200
	base, sum := path.Base(file), sha256.Sum256(text)
	name := fmt.Sprintf("%s-%x-%s", kind, sum[:6], strings.ToValidUTF8(base[max(0, len(base)-longestName):], ""))
	if err := w.writeDurably(name, text); err != nil {
		return "", fmt.Errorf("keeping the %s text of %s: %w", kind, file, err)
	}
	return w.at(name), nil
}

// writeDurably is for the folder's own files, and needs the lock.
func (w *Writer) writeDurably(name string, content []byte) error {
	unfinished := w.at("unfinished")
	file, err := os.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := fill(file, content, 0); err != nil {
		return errors.Join(err, os.Remove(unfinished))
	}
	if err := robustio.Rename(unfinished, w.at(name)); err != nil {
		return err
	}
	// The name has to outlast a power cut too. Not every system can sync a folder.
	if dir, err := os.Open(w.dir); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}
