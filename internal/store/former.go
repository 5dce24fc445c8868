package store

import (
	"net/url"
	"os"
	"strings"

	"featlens/internal/sqlite"
)

// adoptDatabase replaces the SQLite file in which earlier versions kept the store. Only an outside embedder's vectors are
// carried over, since they cost money, and nothing else outlives its build. The seals are the same.
func (p *pack) adoptDatabase() {
	path := strings.TrimSuffix(p.path, extension) + ".db"
	if _, err := os.Stat(path); err != nil {
		return
	}
	// What was read before any damage is still worth having.
	if items, err := readVectors(path); p.put(items) == nil && err == nil {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(path + suffix)
		}
	}
}

func readVectors(path string) (items []Item, err error) {
	db, err := sqlite.Open(path, url.Values{"mode": {"rw"}})
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	rows, err := db.Query(`SELECT key, blob FROM blobs WHERE shelf = ?`, int(Vectors))
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if item := (Item{Kind: Vectors}); rows.Scan(&item.Key, &item.Blob) == nil {
			items = append(items, item)
		}
	}
	return items, rows.Err()
}
