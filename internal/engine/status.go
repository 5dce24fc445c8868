package engine

import (
	"context"
	"os"

	"featlens/internal/index"
	"featlens/internal/retrieve"
	"featlens/internal/source"
)

// Status says what the index holds.
type Status struct {
	Root string `json:"root"`
	// Index is the cache's file, or empty if the index is only in memory.
	Index      string         `json:"index"`
	IndexBytes int64          `json:"index_bytes"`
	Embeddings string         `json:"embeddings"`
	Languages  []index.Counts `json:"languages"`
	Skipped    []source.Skip  `json:"skipped"`
}

// Status brings the index up to date and describes it.
func (e *Engine) Status(ctx context.Context) (*Status, error) {
	return index.Ask(ctx, e.index(retrieve.Default), func(s *index.Snapshot) (*Status, error) {
		status := &Status{Root: e.root, Index: s.Store.Path(), Embeddings: e.space.ID(), Languages: s.Counts()}
		status.Skipped = append([]source.Skip{}, s.Skipped()...) // JSON gets a list even if there are none.
		s.Store.Checkpoint()
		if info, err := os.Stat(status.Index); err == nil {
			status.IndexBytes = info.Size()
		}
		return status, nil
	})
}
