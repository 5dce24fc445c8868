// Package apply puts a change into a repository's file, tests it, and takes it back.
package apply

import (
	"fmt"
	"os"
	"path/filepath"
)

// DataFolder returns where the user's own data is kept, as opposed to caches.
func DataFolder() (string, error) {
	if dir := os.Getenv("FEATLENS_DATA"); dir != "" {
		return filepath.Abs(dir)
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "featlens"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding the data folder: %w; set FEATLENS_DATA", err)
	}
	return filepath.Join(home, ".local", "share", "featlens"), nil
}
