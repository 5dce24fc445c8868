package history

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"unsafe"

	"featlens/internal/store"
	"featlens/internal/text"
)

const (
	// MaxSources is the most source files that a commit changes without being sweeping. A sweeping commit, such as
	// a reformatting, says little of any one function, so its files aren't read.
	MaxSources = 40
	// maxBlob leaves out bundles and generated tables.
	maxBlob = 512 << 10
)

// readCommits returns the facts of HEAD's ancestors, newest first, up to the one that uses up the budget.
// It reads those that the store lacks. With an error it returns the ones that it could read.
func (r reading) readCommits(ctx context.Context, budget int) ([]Commit, error) {
	git, err := r.git()
	if err != nil {
		return nil, err
	}
	ids, listErr := git.Ancestors(ctx, r.head.ID, min(maxCommits, budget/commitCost+1))
	known, left := map[string]*Commit{}, budget
	var unseen []string
	for i, id := range ids {
		if left <= 0 {
			ids = ids[:i]
			break
		}
		// A clone that was made shallow has lost the changes of the commits at its edge.
		if blob := r.Store.Get(store.Commits, id, r.version); blob != nil && !bytes.Contains(r.head.Shallow, []byte(id)) {
			known[id] = &decode(blob)[0]
			left -= known[id].cost
		} else {
			unseen, left = append(unseen, id), left-commitCost
		}
	}
	var pending []*pendingCommit
	if unseen != nil {
		pending, err = r.weigh(ctx, git, unseen)
	}
	for _, p := range pending {
		known[p.ID] = &p.Commit
	}
	end := 0
	for left = budget; end < len(ids) && left > 0 && known[ids[end]] != nil; end++ {
		left -= known[ids[end]].cost
	}
	for _, id := range ids[end:] {
		delete(known, id)
	}
	pending = slices.DeleteFunc(pending, func(p *pendingCommit) bool { return known[p.ID] == nil })
	err = errors.Join(listErr, err, r.complete(ctx, git, pending))
	commits := make([]Commit, end)
	for i := range commits {
		commits[i] = *known[ids[i]]
	}
	return commits, err
}

// pendingCommit is a commit whose cost is known, and whose message and files aren't read yet.
type pendingCommit struct {
	Commit
	entry Entry
	// compared are the positions of the files whose versions are to be compared.
	compared []int
}

func (r reading) weigh(ctx context.Context, git *Borrowed, ids []string) ([]*pendingCommit, error) {
	entries, listErr := git.Entries(ctx, ids)
	pending := make([]*pendingCommit, len(entries))
	var blobs []string
	for i, entry := range entries {
		p := &pendingCommit{Commit: Commit{ID: entry.ID, cost: commitCost}, entry: entry}
		for position, file := range entry.Files {
			if p.Changes = append(p.Changes, file.Change); r.IsSource(file.Path) {
				if p.Sources++; !file.IsDeleted && file.Before != file.After {
					p.compared = append(p.compared, position)
				}
			}
		}
		if p.Sources > MaxSources {
			// Only a rename matters to other commits.
			p.Changes, p.compared = slices.DeleteFunc(p.Changes, func(c Change) bool { return c.state() != renamed }), nil
		}
		for _, position := range p.compared {
			blobs = append(blobs, entry.Files[position].blobs()...)
		}
		pending[i] = p
	}
	sizes, err := git.sizes(ctx, blobs)
	if err != nil {
		return nil, err
	}
	for _, p := range pending {
		p.compared = slices.DeleteFunc(p.compared, func(position int) bool {
			cost := 0
			for _, id := range p.entry.Files[position].blobs() {
				size, isThere := sizes[id]
				if cost += size; !isThere || size > maxBlob {
					return true
				}
			}
			p.cost += cost
			return false
		})
	}
	return pending, listErr
}

// blobs returns the ids of a file's two versions, or of its one if it is new.
func (f File) blobs() []string {
	if f.Before == "" {
		return []string{f.After}
	}
	return []string{f.After, f.Before}
}

// complete reads the commits' messages and files, and stores their facts.
func (r reading) complete(ctx context.Context, git *Borrowed, pending []*pendingCommit) error {
	type comparison struct {
		File
		sites *[]Site
	}
	var queue []comparison
	// One commit's version before is often another's after. It is read once, and held while it has users left.
	var ids []string
	users, held := map[string]int{}, map[string]string{}
	analyzer := text.NewAnalyzer()
	for _, p := range pending {
		p.describe(p.entry.Message, analyzer)
		for _, position := range p.compared {
			file := p.entry.Files[position]
			queue = append(queue, comparison{file, &p.Changes[position].Sites})
			for _, id := range file.blobs() {
				if users[id]++; users[id] == 1 {
					ids = append(ids, id)
				}
			}
		}
	}
	isMissing := func(id string) bool {
		_, isHeld := held[id]
		return !isHeld
	}
	err := git.Blobs(ctx, ids, func(id string, content []byte) {
		held[id] = asString(content)
		for ; len(queue) > 0 && !slices.ContainsFunc(queue[0].blobs(), isMissing); queue = queue[1:] {
			next := queue[0]
			*next.sites = compare(held[next.Before], held[next.After])
			for _, id := range next.blobs() {
				if users[id]--; users[id] == 0 {
					delete(held, id)
				}
			}
		}
	})
	if err != nil {
		return err
	}
	var items []store.Item
	for _, p := range pending {
		// A commit at the edge of a shallow clone has no changes only until the clone is deepened.
		if p.entry.Parent != "" {
			items = append(items, store.Item{Kind: store.Commits, Key: p.ID, Version: r.version, Blob: encode(p.Commit)})
		}
	}
	r.Store.Put(items)
	return nil
}

// asString spares a copy of bytes that nothing changes.
func asString(content []byte) string { return unsafe.String(unsafe.SliceData(content), len(content)) }
