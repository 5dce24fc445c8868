// Package store keeps blobs in files of the user's cache folder.
//
// It is only a cache, so nothing here fails: what can't be read is missing, and
// what can't be written stays in memory. Each blob ends with a seal, a CRC-32 of
// its key, its version and its content, so that damage, another build's blob and
// a blob for other content all read as missing.
package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"sync"
)

// Kind says what a blob holds. Each kind has its own keys.
type Kind int

// The kinds. Their numbers are stored, and those of Vectors outlive a build.
const (
	Regions Kind = iota
	Facts
	Vectors
	Scripts
	Commits
	History
	Words
	Areas
	kinds
)

// Item is a blob and its address.
type Item struct {
	Kind Kind
	Key  string
	// Version is what the blob was made from. Reading with another finds nothing.
	Version string
	// Blob is nil to delete the item.
	Blob []byte
}

// Store is safe for concurrent use, and for use by several processes.
type Store struct {
	mu   sync.Mutex
	root string
	pack *pack // nil when there is none
	// isReadOnly is set once a write has failed. Later ones go to unsaved.
	isReadOnly bool
	unsaved    [kinds]map[string][]byte
	warn       func(string)
}

// InMemory returns a store that keeps nothing on disk.
func InMemory() *Store {
	s := &Store{warn: func(string) {}}
	for kind := range s.unsaved {
		s.unsaved[kind] = map[string][]byte{}
	}
	return s
}

const extension = ".pack"

// Open returns the named store of a repository, which holds nothing open. Warn is called at most once,
// with the first trouble that the store has.
func Open(root, name string, warn func(string)) *Store {
	s := InMemory()
	var once sync.Once
	s.warn = func(message string) { once.Do(func() { warn(message) }) }
	path, err := RepositoryFile(root, name+extension)
	if err != nil {
		s.warn(unusable(err))
		return s
	}
	s.root, s.pack = root, &pack{path: path}
	if _, err := os.Stat(path); err != nil {
		s.pack.adoptDatabase()
	}
	return s
}

// ReadInPlace spares copying what the file holds now. It is for a process that will soon exit: the
// memory is never given back, and it would crash the process if another program cut the file short.
func (s *Store) ReadInPlace() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pack != nil {
		s.pack.mayMap = true
	}
}

const damaged = "the cached index was damaged, so it is being rebuilt"

func unusable(err error) string {
	return "the index can't be cached, so it is kept in memory (" + err.Error() + "); set FEATLENS_CACHE to a folder that you can write"
}

// read runs a function on the pack, again if that had to be repaired. The caller holds s.mu.
func (s *Store) read(from func(*pack) error) {
	if s.pack == nil {
		return
	}
	err := from(s.pack)
	if errors.Is(err, errDamaged) {
		if s.warn(damaged); s.write(nil) {
			_ = from(s.pack)
		}
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.warn(unusable(err))
	}
}

// write reports whether the items are in the pack. The caller holds s.mu.
func (s *Store) write(items []Item) bool {
	if s.pack == nil || s.isReadOnly {
		return false
	}
	err := s.pack.put(items)
	if errors.Is(err, fs.ErrNotExist) {
		// Someone has deleted the cache's folder meanwhile.
		if _, err = RepositoryFile(s.root, ""); err == nil {
			err = s.pack.put(items)
		}
	}
	if err != nil {
		s.warn(unusable(err))
		s.isReadOnly = true
	}
	return !s.isReadOnly
}

// Path returns the store's file, or "" if it is in memory.
func (s *Store) Path() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pack == nil || s.isReadOnly && s.pack.end == 0 {
		return ""
	}
	return s.pack.path
}

func seal(key, version string, content []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key+"\x00"+version)), crc32.IEEETable, content)
}

func unsealed(key, version string, blob []byte) []byte {
	end := len(blob) - 4
	if end < 0 || binary.LittleEndian.Uint32(blob[end:]) != seal(key, version, blob[:end]) {
		return nil
	}
	return blob[:end:end]
}

// Get returns a blob, or nil. Like every blob that a store returns, it is aligned for any number and must not be changed.
func (s *Store) Get(kind Kind, key, version string) []byte {
	s.mu.Lock()
	blob, isUnsaved := s.unsaved[kind][key]
	if !isUnsaved {
		s.read(func(p *pack) (err error) {
			blob, err = p.get(kind, key)
			return err
		})
	}
	s.mu.Unlock()
	return unsealed(key, version, blob)
}

// All returns every blob of a kind. One of another version is there as nil.
func (s *Store) All(kind Kind, version string) map[string][]byte {
	blobs := map[string][]byte{}
	s.mu.Lock()
	s.read(func(p *pack) error {
		return p.scan(kind, func(key string, blob []byte) { blobs[key] = blob })
	})
	maps.Copy(blobs, s.unsaved[kind])
	s.mu.Unlock()
	for key, blob := range blobs {
		blobs[key] = unsealed(key, version, blob)
	}
	return blobs
}

// Put writes all of the items or, if it is killed, none.
func (s *Store) Put(items []Item) {
	for i, item := range items {
		if item.Blob != nil {
			items[i].Blob = binary.LittleEndian.AppendUint32(item.Blob, seal(item.Key, item.Version, item.Blob))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(items) == 0 || s.write(items) {
		return
	}
	for _, item := range items {
		if item.Blob == nil {
			delete(s.unsaved[item.Kind], item.Key)
		} else {
			s.unsaved[item.Kind][item.Key] = item.Blob
		}
	}
}

// Retain deletes the blobs of a kind whose keys are no longer wanted.
func (s *Store) Retain(kind Kind, wanted func(key string) bool) {
	var gone []Item
	s.mu.Lock()
	maps.DeleteFunc(s.unsaved[kind], func(key string, _ []byte) bool { return !wanted(key) })
	s.read(func(p *pack) error {
		return p.view(os.O_RDONLY, func(*os.File) error {
			for key := range p.places[kind] {
				if !wanted(key) {
					gone = append(gone, Item{Kind: kind, Key: key})
				}
			}
			return nil
		})
	})
	s.mu.Unlock()
	s.Put(gone)
}
