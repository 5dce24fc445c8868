package view

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CheckDestination returns an error unless a page can go to the path with nothing
// lost. HTML that someone else wrote is source too, so it is never replaced.
func CheckDestination(path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".html" && extension != ".htm" {
		return fmt.Errorf("%s is no name for a page; choose one that ends in .html", path)
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("there is no folder %s; create it, or choose another", filepath.Dir(path))
		}
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a link, a folder or a device; choose a plain file", path)
	case info.Size() > 0 && !isPage(path):
		return fmt.Errorf("%s exists and featlens didn't write it; choose another name, or remove it first", path)
	}
	return nil
}

func isPage(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 2*int64(len(opening))))
	return strings.HasPrefix(strings.ReplaceAll(string(start), "\r\n", "\n"), opening)
}

// Save writes a page to a path that CheckDestination accepts.
func Save(path string, page []byte) error {
	if err := CheckDestination(path); err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return fmt.Errorf("writing the page: %w", err)
	}
	return nil
}
