package index

import (
	"path"
	"slices"

	"featlens/internal/parallel"
	"featlens/internal/source"
)

// unreadFiles are the names of the files in one folder that are on disk and not indexed.
type unreadFiles struct {
	names []string
	// areKnown is false for a folder that can't be listed.
	areKnown bool
}

// hasUnread implements lang.Workspace's Unread. A file that an overlay deletes is gone, though the disk has it.
func (s *Snapshot) hasUnread(dir string, matches func(base string) bool) bool {
	files := parallel.Once(&s.unread, dir, func() unreadFiles {
		names, areKnown := source.NamesIn(s.Root, dir)
		return unreadFiles{slices.DeleteFunc(names, func(name string) bool {
			file := path.Join(dir, name)
			_, isListed := findFile(s.listing.Files, file)
			return s.Has(file) || s.IsOverlaid(file) && !isListed
		}), areKnown}
	})
	return !files.areKnown || slices.ContainsFunc(files.names, matches)
}
