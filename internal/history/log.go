package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"featlens/internal/source"
	"featlens/internal/store"
)

// Log is the recent history of the files under a root. It never changes.
type Log struct {
	// Commits are newest first. They have only their changes under the root.
	Commits []Commit
	// Uncommitted is how the source files differ from HEAD's.
	Uncommitted Commit
	// Trouble is why some commits couldn't be read, or nil.
	Trouble error
}

// IsEmpty reports whether the log has nothing to tell. A nil one hasn't.
func (l *Log) IsEmpty() bool { return l == nil || len(l.Commits)+len(l.Uncommitted.Changes) == 0 }

// Reader keeps a repository's history in step with its HEAD. It is safe for concurrent use.
type Reader struct {
	Root  string
	Store *store.Store
	// IsSource judges a file by its path.
	IsSource func(path string) bool

	mu sync.Mutex
	// commits are those of the latest call, and version is what they were made from.
	commits []Commit
	version string
}

// Tree is the source files as they are now.
type Tree struct {
	// Files are in a fixed order.
	Files []Current
	Read  func(path string) ([]byte, error)
}

// Current is a source file as it is now.
type Current struct {
	Path string
	Size int64
	// Hash is any hash of its content.
	Hash [16]byte
}

// The depth of a log. Reading a commit costs the bytes of the files that it changed and commitCost more, and a log may
// cost costPerByte for each byte of source. That keeps it below the time to index the source. maxCommits bounds a query's work.
const (
	maxCommits  = 1000
	commitCost  = 16 << 10
	costPerByte = 24
	leastBudget = 12 << 20
)

// budget rounds the size down to a power of two, so that an edit seldom changes the depth.
func (t Tree) budget() int {
	size := int64(1)
	for _, file := range t.Files {
		size += file.Size
	}
	return max(leastBudget, costPerByte<<(bits.Len64(uint64(size))-1))
}

// The keys of the blobs that are about one HEAD. A commit's key is its id.
const logKey, uncommittedKey, headFilesKey = "log", "uncommitted", "head"

// reading is one call of Read.
type reading struct {
	*Reader
	head source.Head
	// version is what a commit's facts are made from, beside the commit.
	version   string
	isPartial bool
	// git borrows the repository when it is first needed, which in most calls is never.
	git func() (*Borrowed, error)
}

// Read returns the history that leads to the tree, or nil if there is none. The only errors are the context's and the tree's.
func (r *Reader) Read(ctx context.Context, tree Tree) (log *Log, err error) {
	r.atHead(ctx, func(call reading) {
		log = &Log{}
		var comparing sync.WaitGroup
		comparing.Go(func() { log.Uncommitted, err = call.uncommitted(ctx, tree) })
		log.Commits, log.Trouble = call.recent(ctx, tree.budget())
		comparing.Wait()
		err = cmp.Or(ctx.Err(), err)
	})
	return log, err
}

// ReadAhead stores the commits that Read will need for a tree of about this size. The files need only their sizes.
func (r *Reader) ReadAhead(ctx context.Context, tree Tree) {
	r.atHead(ctx, func(call reading) { _, _ = call.recent(ctx, tree.budget()) })
}

// atHead does nothing if there is no commit.
func (r *Reader) atHead(ctx context.Context, read func(reading)) {
	head := source.FindHead(ctx, r.Root)
	if head.ID == "" {
		return
	}
	// A partial clone gains objects with each pack that it fetches.
	promised := promisedPacks(head)
	call := reading{Reader: r, head: head, version: store.Build() + promised, isPartial: promised != ""}
	var borrowed *Borrowed
	call.git = sync.OnceValues(func() (_ *Borrowed, err error) {
		borrowed, err = Borrow(head)
		return borrowed, err
	})
	if read(call); borrowed != nil {
		borrowed.Close()
	}
}

func promisedPacks(head source.Head) (names string) {
	packs, _ := os.ReadDir(filepath.Join(head.Objects, "pack"))
	for _, pack := range packs {
		if strings.HasSuffix(pack.Name(), ".promisor") {
			names += pack.Name()
		}
	}
	return names
}

// recent returns the commits of the log, which is stored whole so that a query reads one blob.
func (r reading) recent(ctx context.Context, budget int) ([]Commit, error) {
	version := fmt.Sprint(r.version, r.head.ID, r.head.Prefix, string(r.head.Shallow), budget)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Reader.version == version {
		return r.commits, nil
	}
	blob := r.Store.Get(store.History, logKey, version)
	if blob == nil {
		commits, err := r.readCommits(ctx, budget)
		commits = followRenames(commits, r.head.Prefix)
		if err != nil && !r.isLackOfObjects(err) {
			return commits, err
		}
		blob = encode(commits...)
		r.Store.Put([]store.Item{{Kind: store.History, Key: logKey, Version: version, Blob: blob}})
	}
	r.commits, r.Reader.version = decode(blob), version
	return r.commits, nil
}

// isLackOfObjects reports whether git gave up on the trees that a partial clone lacks, as it always will. Any other failure may pass.
func (r reading) isLackOfObjects(err error) bool {
	_, gaveUp := errors.AsType[*exec.ExitError](err)
	return r.isPartial && gaveUp && !errors.Is(err, errKilled)
}

// followRenames gives each change the path from the root that its file has in the newest commit. It drops the changes to files
// that are outside the root or gone by then, and the commits that have no other.
func followRenames(commits []Commit, prefix string) (kept []Commit) {
	// present holds what became of a path, which is "" for a file that was deleted.
	present := map[string]string{}
	for _, commit := range commits {
		var changes []Change
		earlier := map[string]string{}
		for _, change := range commit.Changes {
			path, isKnown := present[change.Path]
			if change.IsDeleted {
				path = ""
			} else if !isKnown {
				path = change.Path
			}
			if change.IsDeleted || change.state() == renamed {
				earlier[change.Former] = path
			}
			if path == "" || !strings.HasPrefix(path, prefix) {
				continue
			}
			if change.Path = path[len(prefix):]; change.Former != "" {
				change.Former = change.Path
			}
			changes = append(changes, change)
		}
		for former, path := range earlier {
			present[former] = path
		}
		if commit.Changes = changes; changes != nil {
			kept = append(kept, commit)
		}
	}
	return kept
}
