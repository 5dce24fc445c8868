package apply

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Swap makes several changes, with no record to undo them by. Each file is replaced in one step and keeps its mode.
// All the new contents are written beside their files first, so a full disk or a locked folder changes none.
// If a file can't be replaced after all, as on Windows while a program has it open, those before it are put back.
func Swap(root string, changes []Change) error {
	made, err := swap(root, changes)
	if err == nil || made == 0 {
		return err
	}
	var back []Change
	for _, c := range changes[:made] {
		back = append(back, Change{Path: c.Path, Before: c.After, After: c.Before, IsNew: c.IsDeleted, IsDeleted: c.IsNew})
	}
	_, backErr := swap(root, back)
	return errors.Join(err, backErr)
}

func swap(root string, changes []Change) (made int, _ error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return 0, err
	}
	defer func() { _ = dir.Close() }()
	temporaries := make([]string, len(changes))
	for i, change := range changes {
		var mode fs.FileMode
		if info, err := dir.Lstat(change.Path); err == nil {
			mode = info.Mode()
		}
		temporaries[i] = temporaryBeside(change.Path)
		defer func() { _ = dir.Remove(temporaries[i]) }()
		if err := create(dir, temporaries[i], change.After, mode); err != nil {
			return 0, fmt.Errorf("writing %s: %w", change.Path, err)
		}
	}
	for _, change := range changes {
		if !(&Writer{root: root}).holds(change.Path, version{!change.IsNew, change.Before}) {
			return 0, fmt.Errorf("writing %s: %w", change.Path, ErrChangedMeanwhile)
		}
	}
	for i, change := range changes {
		if change.IsDeleted {
			err = dir.Remove(change.Path)
		} else {
			err = dir.Rename(temporaries[i], change.Path)
		}
		if err != nil {
			return i, fmt.Errorf("writing %s: %w", change.Path, err)
		}
	}
	return len(changes), nil
}
