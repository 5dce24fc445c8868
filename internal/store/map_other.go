//go:build !unix

package store

import "os"

// mapFile maps nothing, since Windows would then let no process replace the file.
func mapFile(*os.File, int64) []byte { return nil }
