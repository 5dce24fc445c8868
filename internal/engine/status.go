package engine

import (
	"context"
	"os"

	"featlens/internal/feature"
	"featlens/internal/index"
)

// Status says what the index holds.
type Status struct {
	Root string `json:"root"`
	// Index is the cache's file, or empty if the index is only in memory.
	Index      string         `json:"index"`
	IndexBytes int64          `json:"index_bytes"`
	Embeddings string         `json:"embeddings"`
	Languages  []index.Counts `json:"languages"`
	Skipped    []Skipped      `json:"skipped"`
}

// Skipped is a file or a folder that was left out.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Status brings the index up to date and describes it.
func (e *Engine) Status(ctx context.Context) (*Status, error) {
	return At(ctx, e, feature.Default, func(m Moment) (*Status, error) {
		status := &Status{Root: e.root, Index: m.Store.Path(), Embeddings: e.space.ID(), Languages: m.Counts(), Skipped: []Skipped{}}
		m.Store.Checkpoint()
		if info, err := os.Stat(status.Index); err == nil {
			status.IndexBytes = info.Size()
		}
		for _, skip := range m.Skipped() {
			status.Skipped = append(status.Skipped, Skipped(skip))
		}
		return status, nil
	})
}
