package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/parallel"
	"featlens/internal/retrieve"
	"featlens/internal/target"
	"featlens/internal/usage"
)

// Mask gives the question a view in which its function has no body, or is planned
// if it doesn't exist yet. An edit sees the function as it is. Unless the question is blind, it gets the history too.
func (q *Question) Mask(ctx context.Context) error {
	var maskErr, historyErr error
	var isMasked atomic.Bool
	whole := q.whole.Fork()
	parallel.Do(func() {
		maskErr = q.mask(ctx)
		isMasked.Store(true)
	}, func() {
		if q.Mode != Rewrite && q.Request.Method == retrieve.Default {
			q.History, historyErr = q.Snapshot.History(ctx)
		}
	}, func() {
		if q.Place != nil {
			q.Snapshot.Preload(q.Snapshot.RegionMates(q.Place.File.Path)...)
		}
	}, func() {
		// The ranker is only loaded here. Without a history it may turn out to be the other.
		q.rankerFor(true)
	}, func() {
		if q.Place != nil && !q.Place.IsNew {
			file := q.Place.File
			parallel.Start(func() { loadWhatItUses(whole, file, &isMasked) })
		}
	})
	return cmp.Or(maskErr, historyErr)
}

// loadWhatItUses resolves a file's references, until it is told to stop, only so that the snapshot has their files at hand.
func loadWhatItUses(view *index.View, file *code.File, stop *atomic.Bool) {
	g := graph.New(view)
	for i := 0; i < len(file.Entities) && !stop.Load(); i++ {
		g.Dependencies(file.Entities[i])
	}
}

func (q *Question) mask(ctx context.Context) error {
	switch {
	case q.Place == nil:
		q.Use(q.Snapshot.View(index.Scope{}), nil)
		return nil
	case q.Mode == Edit:
		q.Use(q.Snapshot.View(q.Scope()), q.Place.Function)
		return nil
	case q.Place.IsNew:
		view, file := q.Snapshot.View(q.Scope()), target.NewFile(q.whole, q.Place.File.Path)
		view.Plan(file)
		q.Use(view, q.Place.Plan(file))
		return nil
	}
	content, err := q.MaskedText()
	if err != nil {
		return err
	}
	file, err := q.MaskedFacts(ctx, content)
	if err != nil {
		return err
	}
	var masked *code.Entity
	if function := q.Place.Function; function == nil {
		masked = q.Place.Plan(file)
	} else if masked = file.At(code.Location{Line: function.Line, Name: function.Name}); masked == nil || !masked.Kind.Callable() {
		return usage.Errorf("the signature of %s at %s:%d doesn't parse; complete it first", function.Name, file.Path, function.Line)
	}
	view, err := q.Snapshot.MaskedView(ctx, q.Scope(), file, content)
	q.Use(view, masked)
	return err
}

// Use sets the view that retrieval sees, and the target in it.
func (q *Question) Use(view *index.View, masked *code.Entity) {
	q.View, q.Graph, q.Masked = view, graph.New(view), masked
}

// Scope is the target's language, with its tests only if the target is one.
func (q *Question) Scope() index.Scope {
	language, path := q.Place.Language, q.Place.File.Path
	return index.Scope{Language: language, WithTests: q.Place.IsInTests(), WithVendored: q.Snapshot.IsVendored(path)}
}

// MaskedText returns the target's file without the function's body and documentation.
func (q *Question) MaskedText() ([]byte, error) {
	content, err := q.Snapshot.Text(q.Place.File.Path)
	if err != nil || q.Place.Function == nil {
		return content, err
	}
	return edit.Mask(q.Place.Language, content, q.Place.Function), nil
}

// MaskedFacts returns the facts of a masked text of the target's file.
func (q *Question) MaskedFacts(ctx context.Context, content []byte) (*code.File, error) {
	file, err := q.Snapshot.Extract(ctx, q.Place.Language, q.Place.File.Path, content)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", q.Place.File.Path, err)
	}
	// An import that nothing uses may be the hidden body's. Dropping all such
	// imports, whatever the body was, is what makes every body rank alike.
	file.Imports = slices.DeleteFunc(file.Imports, func(imported code.Import) bool { return imported.Unused })
	return file, nil
}
