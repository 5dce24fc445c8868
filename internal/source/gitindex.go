package source

// Git's index, as gitformat-index(5) gives it. Numbers are big-endian.
//
//	header     "DIRC", version (4 bytes), number of entries (4)
//	entry      stat data (40), object hash, flags (2), more flags (2) if bit 14
//	           of the first is set, path
//	path       versions 2 and 3: the bytes, then 1 to 8 NULs that pad the entry
//	           to a multiple of 8; version 4: how many bytes to drop from the end
//	           of the previous path (a varint), the bytes to append, one NUL
//	extension  signature (4), size (4), data
//	checksum   one hash
//
// A split index has a "link" extension: the hash that names a shared index,
// then a bitmap of the shared entries that are deleted. Entries that replace a
// shared one have an empty path.
//
// Only the paths are needed, and on every query, so nothing else is decoded and
// the checksum is not computed.

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
)

var errBadIndex = errors.New("damaged, or of an unknown version")

// readIndex returns the tracked paths in byte order.
func readIndex(gitDir string, hashSize int) ([]string, error) {
	paths, link, err := readIndexFile(filepath.Join(gitDir, "index"), hashSize)
	if err != nil || len(link) < hashSize || bytes.Count(link[:hashSize], []byte{0}) == hashSize {
		return paths, err
	}
	shared, _, err := readIndexFile(filepath.Join(gitDir, "sharedindex."+hex.EncodeToString(link[:hashSize])), hashSize)
	if err != nil {
		return nil, err
	}
	blankDeleted(shared, link[hashSize:])
	paths = slices.DeleteFunc(append(shared, paths...), func(path string) bool { return path == "" })
	slices.Sort(paths)
	return paths, nil
}

func readIndexFile(file string, hashSize int) (paths []string, link []byte, err error) {
	data, err := readGitFile(file)
	if err != nil {
		return nil, nil, err
	}
	paths, rest, err := parseIndexEntries(data, hashSize)
	for len(rest) >= 8+hashSize {
		size := uint64(binary.BigEndian.Uint32(rest[4:]))
		if size > uint64(len(rest)-8) {
			return nil, nil, errBadIndex
		}
		if string(rest[:4]) == "link" {
			link = rest[8:][:size]
		}
		rest = rest[8:][size:]
	}
	return paths, link, err
}

func parseIndexEntries(data []byte, hashSize int) (paths []string, rest []byte, err error) {
	const headerSize, statSize, extendedFlag = 12, 40, 0x40
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return nil, nil, errBadIndex
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 || uint64(count) > uint64(len(data)/statSize) {
		return nil, nil, errBadIndex
	}
	rest = data[headerSize:]
	paths = make([]string, count)
	var path []byte
	for i := range paths {
		start := statSize + hashSize + 2
		if len(rest) < start+2 {
			return nil, nil, errBadIndex
		}
		if rest[start-2]&extendedFlag != 0 {
			start += 2
		}
		drop := len(path)
		if version == 4 {
			var width int
			drop, width = indexVarint(rest[start:])
			start += width
		}
		length := bytes.IndexByte(rest[start:], 0)
		end := start + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		if length < 0 || drop < 0 || drop > len(path) || end > len(rest) {
			return nil, nil, errBadIndex
		}
		path = append(path[:len(path)-drop], rest[start:start+length]...)
		paths[i], rest = string(path), rest[end:]
	}
	return paths, rest, nil
}

// indexVarint decodes git's offset encoding. The value is -1 if it is cut short
// or too large for the length of a path.
func indexVarint(data []byte) (value, width int) {
	for i, b := range data[:min(len(data), 4)] {
		value = value<<7 | int(b&0x7f)
		if b < 0x80 {
			return value, i + 1
		}
		value++
	}
	return -1, 0
}

// blankDeleted empties the paths whose bit is set in an EWAH bitmap: a count of
// bits (4 bytes), a count of words (4), then 64-bit words. Each marker word
// holds a bit, how many words repeat it (32 bits), and how many literal words
// follow (31 bits).
func blankDeleted(paths []string, bitmap []byte) {
	if len(bitmap) < 8 {
		return
	}
	count, words := binary.BigEndian.Uint32(bitmap[4:]), bitmap[8:]
	var literals uint64
	for ; count > 0 && len(words) >= 8; count, words = count-1, words[8:] {
		word := binary.BigEndian.Uint64(words)
		if literals == 0 {
			run := min((word>>1&(1<<32-1))*64, uint64(len(paths)))
			if word&1 != 0 {
				clear(paths[:run])
			}
			paths, literals = paths[run:], word>>33
			continue
		}
		covered := min(64, len(paths))
		for bit := range covered {
			if word>>bit&1 != 0 {
				paths[bit] = ""
			}
		}
		paths, literals = paths[covered:], literals-1
	}
}
