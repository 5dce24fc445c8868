package mcp

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"featlens/internal/engine"
)

const (
	// maxIdle bounds the indexes that stay in memory with no call using them.
	maxIdle = 4
	// exitGrace is how long cancelled work may delay the exit. The index is a
	// cache, so nothing is lost by not waiting.
	exitGrace = time.Second
)

// repository is an engine that is kept warm.
type repository struct {
	*engine.Engine
	// indexed is closed when the first indexing has ended, well or not.
	indexed  chan struct{}
	progress atomic.Pointer[fileCount]
	// users is guarded by the mutex of repositories.
	users int
}

type fileCount struct{ done, total int }

// repositories is safe for concurrent use.
type repositories struct {
	// lifetime is done when the server stops. Indexing runs under it, so that it
	// outlives a cancelled call.
	lifetime context.Context
	warn     func(message string)

	mu sync.Mutex
	// open has the most recently used last.
	open []*repository
	busy sync.WaitGroup
}

// acquire returns the repository at a root, which must be released. A new one
// starts indexing in the background.
func (rs *repositories) acquire(root string) (*repository, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if err := rs.lifetime.Err(); err != nil {
		return nil, err
	}
	var r *repository
	if i := slices.IndexFunc(rs.open, func(r *repository) bool { return r.Root() == root }); i >= 0 {
		r = rs.open[i]
		rs.open = slices.Delete(rs.open, i, i+1)
	} else {
		r = &repository{indexed: make(chan struct{})}
		report := func(done, total int) { r.progress.Store(&fileCount{done, total}) }
		report(0, 0)
		var err error
		if r.Engine, err = engine.Open(engine.Options{Repo: root, Warn: rs.warn, Progress: report}); err != nil {
			return nil, err
		}
		rs.hold(r)
		go rs.index(r)
	}
	rs.hold(r)
	rs.open = append(rs.open, r)
	return r, nil
}

func (rs *repositories) hold(r *repository) {
	r.users++
	rs.busy.Add(1)
}

// index leaves a failure for the next call to meet again and report.
func (rs *repositories) index(r *repository) {
	defer rs.release(r)
	defer close(r.indexed)
	_, _ = recovering(rs.warn, func() (string, error) { return "", r.Refresh(rs.lifetime) })
}

func (rs *repositories) release(r *repository) {
	defer rs.busy.Done()
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r.users--
	if i := slices.IndexFunc(rs.open, func(r *repository) bool { return r.users == 0 }); i >= 0 && len(rs.open) > maxIdle {
		rs.open[i].Close()
		rs.open = slices.Delete(rs.open, i, i+1)
	}
}

// warm starts indexing a root. If the root is refused, the first call says so.
func (rs *repositories) warm(root string) {
	if r, err := rs.acquire(root); err == nil {
		rs.release(r)
	}
}

// close closes every engine. The lifetime must be cancelled first.
func (rs *repositories) close() {
	// Taking the lock waits for any acquire that is under way. Later ones fail, since the lifetime is over.
	rs.mu.Lock()
	open := rs.open
	rs.open = nil
	rs.mu.Unlock()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		rs.busy.Wait()
		for _, r := range open {
			r.Close()
		}
	}()
	select {
	case <-closed:
	case <-time.After(exitGrace):
	}
}
