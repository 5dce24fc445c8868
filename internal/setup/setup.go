// Package setup adds featlens to a project's configuration for a coding agent, and takes it out again.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"featlens/internal/apply"
	"featlens/internal/client"
	"featlens/internal/prompt"
	"featlens/internal/source"
	"featlens/internal/target"
)

// Changes are what setting up a client, or taking that back, does to a project.
type Changes struct {
	// Notes are what the user should know besides.
	Notes []string

	root, client string
	files        []apply.Change
	// records are to be saved, or deleted if nil.
	records map[string]*record
	// folders are to be deleted if they are left empty.
	folders []string
}

// Prepare works out the changes to all of a client's files, and writes nothing.
func Prepare(root string, c client.Client, removes bool) (*Changes, error) {
	// Two names may lead to one file.
	configs, isLinked := map[string]config{}, map[string]bool{}
	for _, e := range entriesOf(c) {
		file, err := resolve(root, e.file)
		if err != nil {
			return nil, err
		}
		wanted := configs[file]
		if wanted.format, wanted.entries = formatOf(e.file), append(wanted.entries, e); e.file == c.HookFile {
			wanted.version = c.HookFileVersion
		}
		configs[file], isLinked[file] = wanted, file != e.file
	}
	changes := &Changes{root: root, client: c.Name, records: map[string]*record{}}
	var failures []error
	for _, file := range slices.Sorted(maps.Keys(configs)) {
		if err := changes.prepareFile(file, configs[file], removes, isLinked[file]); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", file, err))
		}
	}
	return changes, errors.Join(failures...)
}

// resolve follows the links that stay within the project's own files.
func resolve(root, file string) (string, error) {
	at := filepath.Join(root, file)
	if resolved, err := filepath.EvalSymlinks(at); err == nil {
		at = resolved
	}
	resolved, isInside := target.FromRoot(root, root, at)
	if !isInside || slices.Contains(strings.Split(strings.ToLower(resolved), "/"), ".git") {
		return "", fmt.Errorf("%s leads out of the project by a symbolic link; replace the link with a copy, or edit that file by hand", file)
	}
	return resolved, nil
}

// plain returns a file's text without its byte-order mark and with "\n" line ends. The bytes are valid UTF-8.
func plain(raw []byte) string {
	text, _ := source.DecodeText(raw)
	return string(text)
}

func (c *Changes) prepareFile(file string, wanted config, removes, isLinked bool) error {
	raw, err := source.Read(c.root, file)
	change := apply.Change{Path: file, Before: raw, IsNew: errors.Is(err, fs.ErrNotExist)}
	switch {
	case err != nil && !change.IsNew:
		return fmt.Errorf("%w; make it an ordinary file that you can read", errors.Unwrap(err))
	case !utf8.Valid(raw):
		return errors.New("it isn't UTF-8 text; save it as that, and run this again")
	}
	var notes []string
	if removes {
		notes, err = c.takeBack(&change, wanted, isLinked)
	} else {
		notes, err = c.add(&change, wanted)
	}
	for _, note := range notes {
		c.Notes = append(c.Notes, file+": "+note)
	}
	if err != nil || bytes.Equal(change.Before, change.After) {
		return err
	}
	// A rename would replace the file whatever its mode.
	if info, err := os.Stat(filepath.Join(c.root, file)); err == nil && info.Mode()&0o222 == 0 {
		return errors.New("it is read-only; make it writable, and run this again")
	}
	c.files = append(c.files, change)
	return nil
}

// withEntries returns a file's bytes after setup.
func (c config) withEntries(raw []byte) (_ []byte, notes []string, _ error) {
	d, err := c.added(plain(raw))
	if err != nil {
		return nil, nil, err
	}
	after, err := source.Rewrite(raw, "", []byte(d.text))
	return after, d.notes, err
}

func (c *Changes) add(change *apply.Change, wanted config) (notes []string, err error) {
	if change.After, notes, err = wanted.withEntries(change.Before); err != nil || bytes.Equal(change.Before, change.After) {
		return notes, err
	}
	// If this only completes an earlier setup, the original is still the one from before that.
	if document, _ := wanted.decode(plain(change.Before)); !wanted.isIn(document) || c.load(change.Path) == nil {
		c.records[change.Path] = &record{!change.IsNew, change.Before, apply.MissingFolders(c.root, change.Path)}
	}
	return notes, nil
}

func (c *Changes) takeBack(change *apply.Change, wanted config, isLinked bool) (notes []string, err error) {
	c.records[change.Path] = nil
	start, earlier := change.Before, c.load(change.Path)
	var original map[string]any
	if earlier != nil {
		original = map[string]any{}
		decoded, _ := wanted.decode(plain(earlier.Bytes))
		maps.Copy(original, decoded)
		if written, _, _ := wanted.withEntries(earlier.Bytes); !change.IsNew && bytes.Equal(written, change.Before) {
			start = earlier.Bytes
		}
	} else {
		// With no record, a file or a folder that holds nothing else is taken to be setup's.
		earlier = &record{Existed: isLinked}
		for folder := path.Dir(change.Path); folder != "."; folder = path.Dir(folder) {
			earlier.NewFolders = append(earlier.NewFolders, folder)
		}
	}
	d, err := wanted.removed(plain(start), original)
	if err != nil {
		return nil, err
	} else if change.After, err = source.Rewrite(start, "", []byte(d.text)); err != nil || bytes.Equal(change.Before, change.After) {
		return d.notes, err
	}
	if left := strings.Trim(d.text, blank); !earlier.Existed && (left == "" || left == "{}") {
		change.After, change.IsDeleted = nil, true
		c.folders = append(c.folders, earlier.NewFolders...)
	}
	return d.notes, nil
}

// Diff shows the changes, or is empty if there are none. It hides secrets, which other servers' entries often hold.
func (c *Changes) Diff() (string, error) {
	var out strings.Builder
	for _, change := range c.files {
		change.Before, change.After = []byte(prompt.Safe(plain(change.Before))), []byte(prompt.Safe(plain(change.After)))
		diff, err := change.Diff(false)
		if err != nil {
			return "", err
		}
		out.WriteString(diff)
	}
	return out.String(), nil
}

// Apply makes the changes.
func (c *Changes) Apply() error {
	err := apply.Swap(c.root, c.files)
	if err != nil {
		for _, r := range c.records {
			if r != nil {
				c.folders = append(c.folders, r.NewFolders...)
			}
		}
	}
	for _, folder := range c.folders {
		_ = os.Remove(filepath.Join(c.root, folder)) // One that holds anything stays.
	}
	if err != nil {
		return fmt.Errorf("%w; check that the folder can be written and that no program has the file open, and run this again", err)
	}
	for _, file := range slices.Sorted(maps.Keys(c.records)) {
		if err := c.save(file, c.records[file]); err != nil && c.records[file] != nil {
			c.Notes = append(c.Notes, fmt.Sprintf("%s: its original can't be saved (%v), so --remove may not restore its exact bytes", file, err))
		}
	}
	return nil
}
