package index

import (
	"context"

	"featlens/internal/history"
	"featlens/internal/lang"
	"featlens/internal/parallel"
)

func newHistory(config Config) *history.Reader {
	return &history.Reader{Root: config.Root, Store: config.Store, IsSource: func(path string) bool {
		_, role := config.Languages.Of(path)
		return role == lang.Source
	}}
}

// StartHistory has git read the commits while the files are indexed, for a caller that will ask for the History.
func (ix *Index) StartHistory(ctx context.Context) (finish func()) {
	return parallel.Start(func() {
		var tree history.Tree
		listing, _ := ix.List(ctx)
		for _, file := range listing.Files {
			if !file.Vendored && ix.history.IsSource(file.Path) {
				tree.Files = append(tree.Files, history.Current{Size: file.Stamp.Size})
			}
		}
		ix.history.ReadAhead(ctx, tree)
	})
}

// History returns HEAD's recent ancestors and how the snapshot differs from HEAD, or nil if there is no commit.
func (s *Snapshot) History(ctx context.Context) (*history.Log, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.log == nil {
		log, err := s.history.Read(ctx, s.tree())
		if err != nil {
			return nil, err
		}
		s.log = log
	}
	return s.log, nil
}

func (s *Snapshot) tree() history.Tree {
	tree := history.Tree{Files: make([]history.Current, 0, len(s.slots)), Read: s.Raw}
	for _, r := range s.regions {
		for _, state := range r.states {
			// A script with no extension can't be told by its path in a commit.
			if state.skip == "" && state.Extension == "" && !r.isVendored {
				tree.Files = append(tree.Files, history.Current{Path: state.Path, Size: state.Stamp.Size, Hash: state.hash})
			}
		}
	}
	return tree
}
