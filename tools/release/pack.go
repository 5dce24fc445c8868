package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// entry is a file in an archive.
type entry struct {
	path    string
	content []byte
	mode    fs.FileMode
}

const (
	plainMode   = 0o644
	programMode = 0o755
)

// under returns plain files in the order of their paths, each after the prefix.
func under(prefix string, files map[string][]byte) (entries []entry) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entries = append(entries, entry{prefix + path, files[path], plainMode})
	}
	return entries
}

// packTar and packZip record no owner and one time, so the same files always give the same bytes.
func packTar(entries []entry, modified time.Time) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, e := range entries {
		err := archive.WriteHeader(&tar.Header{Name: e.path, Mode: int64(e.mode), Size: int64(len(e.content)), ModTime: modified})
		if err == nil {
			_, err = archive.Write(e.content)
		}
		if err != nil {
			return nil, fmt.Errorf("packing %s: %w", e.path, err)
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

func packZip(entries []entry, modified time.Time) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.path, Method: zip.Deflate, Modified: modified}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(e.content)
		}
		if err != nil {
			return nil, fmt.Errorf("packing %s: %w", e.path, err)
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
