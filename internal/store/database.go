package store

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/mattn/go-sqlite3"

	"featlens/internal/sqlite"
)

// database is one SQLite file with one table of blobs.
type database struct {
	path string
	pool *sql.DB
	one  *sql.Stmt
	// replaced is set once the file has been started afresh, which is tried once.
	replaced bool
	// readOnly is set once a write has failed.
	readOnly bool
}

// lockTimeout is how long another process may hold the database before this one
// goes on in memory. Writers hold it for milliseconds.
const lockTimeout = 1500 * time.Millisecond

// The column shelf holds a Kind. Another name would make the vectors that users have cached read as damaged.
const schema = `CREATE TABLE IF NOT EXISTS blobs (shelf INTEGER, key TEXT, blob BLOB, PRIMARY KEY (shelf, key))`

func (d *database) open() error {
	if info, err := os.Stat(d.path); err != nil {
		d.create()
	} else if info.Size() == 0 {
		// SQLite would take this for a new database, but create leaves none empty.
		return errors.New("the database is empty")
	}
	return d.connect()
}

// create makes the database under another name and links it into place, so that
// no process sees it half made. If this fails, connect finds out why.
func (d *database) create() {
	// The file is private, and SQLite gives its other files the same mode.
	file, err := os.CreateTemp(filepath.Dir(d.path), "new-*")
	if err != nil {
		return
	}
	_ = file.Close()
	fresh := database{path: file.Name()}
	if err := fresh.connect(); err == nil {
		fresh.close()
		_ = os.Link(fresh.path, d.path)
	}
	_ = os.Remove(fresh.path)
}

func (d *database) connect() error {
	options := url.Values{
		"_journal_mode": {"WAL"}, "_synchronous": {"OFF"}, "_txlock": {"immediate"},
		"_busy_timeout": {strconv.FormatInt(lockTimeout.Milliseconds(), 10)},
	}
	pool, err := sqlite.Open(d.path, options)
	if err != nil {
		return err
	}
	// While another process opens or closes the log, SQLite may fail without waiting.
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(5 * time.Millisecond) {
		if _, err = pool.Exec(schema); !hasCode(err, sqlite3.ErrBusy) || time.Now().After(deadline) {
			break
		}
	}
	if err == nil {
		d.one, err = pool.Prepare(`SELECT blob FROM blobs WHERE shelf = ? AND key = ?`)
	}
	if err != nil {
		_ = pool.Close()
		return err
	}
	d.pool = pool
	return nil
}

func (d *database) close() {
	if d.pool != nil {
		_ = d.pool.Close()
		d.pool = nil
	}
}

func (d *database) replace() error {
	d.close()
	d.replaced = true
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(d.path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return d.open()
}

func hasCode(err error, code sqlite3.ErrNo) bool {
	var failure sqlite3.Error
	return errors.As(err, &failure) && failure.Code == code
}

// isDamage reports whether the file's content is at fault, as with another schema,
// and not its surroundings, such as a full disk.
func isDamage(err error) bool {
	surroundings := []sqlite3.ErrNo{
		sqlite3.ErrBusy, sqlite3.ErrLocked, sqlite3.ErrFull, sqlite3.ErrIoErr,
		sqlite3.ErrCantOpen, sqlite3.ErrPerm, sqlite3.ErrReadonly, sqlite3.ErrProtocol,
	}
	return !slices.ContainsFunc(surroundings, func(code sqlite3.ErrNo) bool { return hasCode(err, code) })
}

func (d *database) get(kind Kind, key string) (blob []byte, err error) {
	if err = d.one.QueryRow(int(kind), key).Scan(&blob); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return blob, err
}

func (d *database) scan(kind Kind, withBlobs bool, visit func(key string, blob []byte)) error {
	query := `SELECT key, NULL FROM blobs WHERE shelf = ?`
	if withBlobs {
		query = `SELECT key, blob FROM blobs WHERE shelf = ?`
	}
	rows, err := d.pool.Query(query, int(kind))
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var key string
		// The driver copies each blob out of SQLite, so it outlives the row. Scanning into a []byte would copy it again.
		var blob sql.RawBytes
		if err := rows.Scan(&key, &blob); err != nil {
			return err
		}
		visit(key, blob)
	}
	return rows.Err()
}

func (d *database) put(items []Item) error {
	tx, err := d.pool.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.Prepare(`INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)`)
	if err != nil {
		return err
	}
	for _, item := range items {
		if item.Blob == nil {
			_, err = tx.Exec(`DELETE FROM blobs WHERE shelf = ? AND key = ?`, int(item.Kind), item.Key)
		} else {
			_, err = insert.Exec(int(item.Kind), item.Key, item.Blob)
		}
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
