package engine

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"featlens/internal/history"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
	"featlens/internal/parallel"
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
	// Unread counts the project's source files in other languages, the commonest first.
	Unread []Unread `json:"unread"`
	// Vendored counts the source files, in any language, that are left out as other people's.
	Vendored int `json:"vendored"`
	// Commits counts those that are indexed, and Uncommitted the source files that differ from HEAD.
	Commits     int `json:"commits"`
	Uncommitted int `json:"uncommitted"`
	// HistoryTrouble is why some commits couldn't be read, or empty.
	HistoryTrouble string `json:"history_trouble"`
}

// Unread is a language that featlens doesn't read.
type Unread struct {
	Language string `json:"language"`
	Files    int    `json:"files"`
}

// Status brings the index up to date and describes it.
func (e *Engine) Status(ctx context.Context) (*Status, error) {
	defer e.index(retrieve.Default).StartHistory(ctx)()
	return index.Ask(ctx, e.index(retrieve.Default), func(s *index.Snapshot) (*Status, error) {
		status := &Status{Root: e.root, Index: s.Store.Path(), Embeddings: e.space.ID(), Languages: s.Counts()}
		status.Skipped = append([]source.Skip{}, s.Skipped()...) // JSON gets a list even if there are none.
		var log *history.Log
		var err, listErr error
		parallel.Do(func() { log, err = s.History(ctx) }, func() { listErr = status.countLeftOut(ctx, s.Languages) })
		if err != nil {
			return nil, err
		} else if log != nil {
			status.Commits, status.Uncommitted = len(log.Commits), len(log.Uncommitted.Changes)
			if log.Trouble != nil {
				status.HistoryTrouble, _, _ = strings.Cut(log.Trouble.Error(), "\n")
			}
		}
		if info, err := os.Stat(status.Index); err == nil {
			status.IndexBytes = info.Size()
		}
		return status, listErr
	})
}

// countLeftOut lists the files again, with the languages and the folders that a query has no time for.
func (status *Status) countLeftOut(ctx context.Context, languages lang.Set) error {
	unread, dependencies := all.Unread(), languages.Dependencies()
	dependencies.Vendored, dependencies.Mirrors = append(dependencies.Vendored, dependencies.Mirrors...), nil
	isRead := func(path string) bool {
		_, role := languages.Of(path)
		return role == lang.Source
	}
	listing, err := source.List(ctx, status.Root, func(base string) bool { return isRead(base) || unread(base) != "" }, dependencies)
	counts := map[string]int{}
	for _, file := range listing.Files {
		if file.Vendored {
			status.Vendored++
		} else if !isRead(file.Path) {
			counts[unread(file.Path)]++
		}
	}
	status.Unread = []Unread{}
	for _, language := range slices.Sorted(maps.Keys(counts)) {
		status.Unread = append(status.Unread, Unread{language, counts[language]})
	}
	slices.SortStableFunc(status.Unread, func(a, b Unread) int { return b.Files - a.Files })
	return err
}
