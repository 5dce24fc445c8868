package store

// A pack is a file of blobs that only ever grows, so it is read with no lock, and may be mapped into memory. Numbers are
// little-endian, and each part is padded to a multiple of eight bytes.
//
//	header     "FLPACK1\n"; eight random bytes that tell this file from the one that replaces it; and the offset at which the
//	           batches end (8), which is the only thing that is overwritten. What follows that offset is an unfinished write.
//	batch      the size of its directory (4), the directory's CRC-32 (4), the directory, and the blobs in the directory's order
//	directory  packed by Writer: for each blob its kind, its key and its size, which is 0 to delete the key
//
// A later blob replaces an earlier one with the same kind and key. When much of a pack is out of date, a writer copies the
// rest to a new file, and renames that over the old one.

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

const (
	magic                    = "FLPACK1\n"
	idAt, endAt, headerSize  = 8, 16, 24
	batchHeadSize, alignment = 8, 8
)

var errDamaged = errors.New("the file is damaged")

// pack is what a process knows of a file. It opens the file anew for each use, since Windows replaces no file that is open.
type pack struct {
	path string
	// mayMap is set until the file has been mapped. A mapping is never undone, since blobs point into it.
	mayMap bool
	contents
}

// contents are those of a pack up to an offset.
type contents struct {
	id     [8]byte
	end    int64
	places [kinds]map[string]place
	// live counts the bytes of the blobs that have places.
	live    int64
	batches int
	mapped  []byte
}

type place struct{ offset, size int64 }

func padded(size int64) int64 { return (size + alignment - 1) &^ (alignment - 1) }

// view runs a function on the file, once the places are up to date. With errDamaged they are those that could be saved.
func (p *pack) view(flag int, use func(*os.File) error) error {
	file, err := os.OpenFile(p.path, flag, 0)
	if errors.Is(err, fs.ErrNotExist) {
		p.contents = contents{}
	}
	if err != nil {
		return err
	}
	if err = p.catchUp(file); err == nil {
		err = use(file)
	}
	return errors.Join(err, file.Close())
}

// catchUp reads the directories of the batches that are new.
func (p *pack) catchUp(file *os.File) error {
	var header [headerSize]byte
	if _, err := file.ReadAt(header[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	} else if err != nil || string(header[:idAt]) != magic {
		p.contents = contents{}
		return errDamaged
	}
	// A writer extends the file before it moves the end, so the size is taken second.
	info, err := file.Stat()
	if err != nil {
		return err
	}
	id, end := [8]byte(header[idAt:]), int64(binary.LittleEndian.Uint64(header[endAt:]))
	limit := min(end, info.Size())
	if id != p.id || limit < p.end || p.end == 0 {
		p.contents = contents{id: id, end: headerSize}
	}
	if p.mayMap && limit > headerSize {
		p.mapped, p.mayMap = mapFile(file, limit), false
	}
	for p.end != end {
		if err := p.readBatch(file, limit); err != nil {
			return err
		}
	}
	return nil
}

func (p *pack) readBatch(file *os.File, limit int64) error {
	if p.end+batchHeadSize > limit {
		return errDamaged
	}
	head, err := p.read(file, place{p.end, batchHeadSize})
	if err != nil {
		return err
	}
	at := place{p.end + batchHeadSize, int64(binary.LittleEndian.Uint32(head))}
	if at.size == 0 || at.offset+at.size > limit {
		return errDamaged
	}
	directory, err := p.read(file, at)
	if err != nil {
		return err
	} else if crc32.ChecksumIEEE(directory) != binary.LittleEndian.Uint32(head[4:]) {
		return errDamaged
	}
	for r := (Reader{directory}); len(r.Blob) > 0; {
		kind, key := Kind(r.Int()), r.String()
		if at = (place{padded(at.offset + at.size), int64(r.Int())}); kind >= kinds || padded(at.offset+at.size) > limit {
			return errDamaged
		}
		p.note(kind, key, at)
	}
	p.end, p.batches = padded(at.offset+at.size), p.batches+1
	return nil
}

func (c *contents) note(kind Kind, key string, at place) {
	if c.places[kind] == nil {
		c.places[kind] = map[string]place{}
	}
	if c.live += at.size - c.places[kind][key].size; at.size == 0 {
		delete(c.places[kind], key)
	} else {
		c.places[kind][key] = at
	}
}

func (c *contents) isMapped(at place) bool { return at.offset+at.size <= int64(len(c.mapped)) }

// read returns aligned bytes, which must not be changed. It needs no file for a place that is mapped.
func (c *contents) read(file *os.File, at place) ([]byte, error) {
	if c.isMapped(at) {
		return c.mapped[at.offset:][:at.size:at.size], nil
	}
	blob := make([]byte, at.size, padded(at.size))
	_, err := file.ReadAt(blob, at.offset)
	return blob, err
}

// get returns nil for a blob that isn't there.
func (p *pack) get(kind Kind, key string) (blob []byte, err error) {
	if at, found := p.places[kind][key]; found && p.isMapped(at) {
		return p.read(nil, at)
	}
	err = p.view(os.O_RDONLY, func(file *os.File) (err error) {
		if at, found := p.places[kind][key]; found {
			blob, err = p.read(file, at)
		}
		return err
	})
	return blob, err
}

// scan visits the blobs of a kind, in no order.
func (p *pack) scan(kind Kind, visit func(key string, blob []byte)) error {
	return p.view(os.O_RDONLY, func(file *os.File) error {
		for key, at := range p.places[kind] {
			blob, err := p.read(file, at)
			if err != nil {
				return err
			}
			visit(key, blob)
		}
		return nil
	})
}
