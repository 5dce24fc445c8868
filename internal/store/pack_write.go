package store

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// lockTimeout is how long another process may hold the pack before this one goes on in memory. Writers hold it for milliseconds.
const lockTimeout = 1500 * time.Millisecond

// put adds a batch, which may be empty. First it makes the file if there is none, and repairs it if it is damaged.
func (p *pack) put(items []Item) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(p.path + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another process has locked it")
	} else if err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	add := func(file *os.File) error { return p.add(file, items) }
	err := p.view(os.O_RDWR, add)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) {
		if err = p.rewrite(); err == nil {
			err = p.view(os.O_RDWR, add)
		}
	}
	if err == nil && p.isWasteful() {
		_ = p.rewrite() // The next writer tries again.
	}
	return err
}

// isWasteful also charges for each batch, since every process reads them all. Small packs aren't worth the trouble.
func (c *contents) isWasteful() bool {
	const perBatch, leastWaste = 4 << 10, 1 << 20
	return c.end-c.live+perBatch*int64(c.batches) > max(c.live, leastWaste)
}

func (p *pack) add(file *os.File, items []Item) error {
	if len(items) == 0 {
		return nil
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{item.Kind, item.Key, place{size: int64(len(item.Blob))}}
	}
	if err := appendBatch(file, p.end, entries, func(i int) ([]byte, error) { return items[i].Blob, nil }); err != nil {
		// On a full disk, half a batch would take the last of the room.
		_ = file.Truncate(p.end)
		return err
	}
	return p.catchUp(file)
}

// entry is a line of a directory.
type entry struct {
	kind Kind
	key  string
	place
}

// appendBatch writes a batch at the pack's end, and only then moves the end past it.
func appendBatch(file *os.File, end int64, entries []entry, blobOf func(i int) ([]byte, error)) error {
	directory := Writer{make([]byte, batchHeadSize)}
	for _, e := range entries {
		directory.Int(int(e.kind))
		directory.String(e.key)
		directory.Int(int(e.size))
	}
	binary.LittleEndian.PutUint32(directory.Blob, uint32(len(directory.Blob)-batchHeadSize))
	binary.LittleEndian.PutUint32(directory.Blob[4:], crc32.ChecksumIEEE(directory.Blob[batchHeadSize:]))

	// The buffer keeps its first error for Flush.
	out, zeros := bufio.NewWriterSize(io.NewOffsetWriter(file, end), 256<<10), [alignment]byte{}
	write := func(part []byte) {
		size := int64(len(part))
		_, _ = out.Write(part)
		_, _ = out.Write(zeros[:padded(size)-size])
		end += padded(size)
	}
	write(directory.Blob)
	for i := range entries {
		blob, err := blobOf(i)
		if err != nil {
			return err
		}
		write(blob)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err := file.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(end)), endAt)
	return err
}

// rewrite replaces the file with one that has only the blobs with places. The caller holds the lock.
func (p *pack) rewrite() error {
	fresh, err := os.OpenFile(p.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(p.copyTo(fresh), fresh.Close()); err == nil {
		err = os.Rename(fresh.Name(), p.path)
	}
	if err != nil {
		_ = os.Remove(fresh.Name())
		return err
	}
	p.contents = contents{}
	return nil
}

func (p *pack) copyTo(fresh *os.File) error {
	header := binary.LittleEndian.AppendUint64([]byte(magic+rand.Text()[:endAt-idAt]), headerSize)
	if _, err := fresh.Write(header); err != nil || p.live == 0 {
		return err
	}
	var entries []entry
	for kind, places := range p.places {
		for key, at := range places {
			entries = append(entries, entry{Kind(kind), key, at})
		}
	}
	// Blobs that are read together then lie together.
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.key, b.key)) })
	old, err := os.Open(p.path)
	if err != nil {
		return err
	}
	return errors.Join(appendBatch(fresh, headerSize, entries, func(i int) ([]byte, error) { return p.read(old, entries[i].place) }), old.Close())
}
