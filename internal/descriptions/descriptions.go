// Package descriptions keeps the feature descriptions that models have written.
// They cost money, so unlike the index they are never discarded or rebuilt.
//
// # Format, version 1
//
// The file descriptions.db is an SQLite database with a rollback journal. Its
// application_id is 0x466C4473 ("FlDs"), its user_version is the version of this
// format, and it has one table:
//
//	CREATE TABLE descriptions (
//		id      TEXT PRIMARY KEY, -- feature.ID: a hash of the names and the text of the functions
//		text    TEXT NOT NULL,    -- the description, on one line
//		model   TEXT NOT NULL,    -- the model that wrote it
//		written INTEGER NOT NULL  -- when, in seconds since 1970
//	) WITHOUT ROWID
//
// An ID depends on content alone, so one file serves every repository and
// checkout. Rows are only ever added, each in a transaction of its own that is
// on disk before it counts. A file with no schema at all is an empty store. A
// file that is damaged, or has a later version, is never changed.
package descriptions

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"featlens/internal/sqlite"
)

const (
	fileName      = "descriptions.db"
	applicationID = 0x466C4473
	version       = 1
	schema        = `CREATE TABLE descriptions (id TEXT PRIMARY KEY, text TEXT NOT NULL, ` +
		`model TEXT NOT NULL, written INTEGER NOT NULL) WITHOUT ROWID`
)

// Store is the file of descriptions. It is safe for concurrent use, by several
// processes too, and each look-up sees all that has been added.
type Store struct {
	path string
	file fs.FileInfo
	pool *sql.DB
	get  *sql.Stmt
}

// Path returns the place of the file in a data folder.
func Path(data string) string { return filepath.Join(data, fileName) }

// Open returns the store in the data folder, or nil if there is none yet. It
// creates nothing.
func Open(data string) (*Store, error) {
	if file, err := os.Stat(Path(data)); err == nil {
		return open(Path(data), file, false)
	}
	return nil, nil
}

// Create returns the store in the data folder, making it if need be. It checks
// the whole file, since adding to a damaged one could cost what is still there.
func Create(data string) (*Store, error) {
	err := os.MkdirAll(data, 0o700)
	if err == nil {
		err = createEmpty(Path(data))
	}
	var file fs.FileInfo
	if err == nil {
		file, err = os.Stat(Path(data))
	}
	if err != nil {
		return nil, fmt.Errorf("making the file of descriptions: %w; set FEATLENS_DATA to a folder that you can write", err)
	}
	return open(Path(data), file, true)
}

// createEmpty makes the file private; SQLite gives its journal the same mode. It
// never opens a file that exists, since closing that would drop this process's
// locks on it.
func createEmpty(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func open(path string, file fs.FileInfo, toWrite bool) (*Store, error) {
	// Readers ask for write access too, to roll back what a killed writer left.
	options := url.Values{"mode": {"rw"}, "_synchronous": {"EXTRA"}, "_txlock": {"immediate"}, "_busy_timeout": {"20000"}}
	pool, err := sqlite.Open(path, options)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, file: file, pool: pool}
	isEmpty, err := s.checkFormat(pool)
	if err == nil && toWrite {
		isEmpty, err = false, s.prepareToWrite()
	}
	if err == nil && !isEmpty {
		s.get, err = pool.Prepare(`SELECT text FROM descriptions WHERE id = ?`)
		err = s.unusable(err)
	}
	if err != nil || isEmpty {
		s.Close()
		return nil, err
	}
	return s, nil
}

type querier interface {
	QueryRow(query string, args ...any) *sql.Row
}

func (s *Store) checkFormat(db querier) (isEmpty bool, err error) {
	var id, found, objects int
	const query = `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`
	err = db.QueryRow(query).Scan(&id, &found, &objects)
	switch {
	case err != nil:
		return false, s.unusable(err)
	case id == 0 && found == 0 && objects == 0:
		return true, nil
	case id == applicationID && found > version:
		return false, fmt.Errorf("the descriptions in %s have format %d, and this featlens reads format %d; upgrade featlens to use them",
			s.path, found, version)
	case id != applicationID || found != version:
		return false, s.unusable(errors.New("it isn't a file of descriptions"))
	}
	return false, nil
}

func (s *Store) prepareToWrite() error {
	transaction, err := s.pool.Begin()
	if err != nil {
		return s.unusable(err)
	}
	defer func() { _ = transaction.Rollback() }()
	isEmpty, err := s.checkFormat(transaction)
	if err != nil {
		return err
	}
	if isEmpty {
		statements := fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", schema, applicationID, version)
		if _, err = transaction.Exec(statements); err == nil {
			err = transaction.Commit()
		}
		return s.unusable(err)
	}
	var verdict string
	if err = transaction.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err == nil && verdict != "ok" {
		err = errors.New("the file is damaged")
	}
	if err == nil {
		// A file that can't be written should show before a model is paid. This is rolled back.
		_, err = transaction.Exec(`INSERT OR IGNORE INTO descriptions VALUES ('', '', '', 0)`)
	}
	return s.unusable(err)
}

func (s *Store) unusable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the descriptions in %s can't be used (%w); the file was left as it is: repair it, or move it away to start afresh",
		s.path, err)
}

// IsCurrent reports whether the file hasn't been removed or replaced since it was opened.
func (s *Store) IsCurrent() bool {
	file, err := os.Stat(s.path)
	return err == nil && os.SameFile(file, s.file)
}

// Get returns the description of a feature, or "".
func (s *Store) Get(id string) (description string, err error) {
	if err = s.get.QueryRow(id).Scan(&description); errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return description, s.unusable(err)
}

// GetAll returns the descriptions that the features have, by ID. One query for all
// of them spares a lock of the file for each.
func (s *Store) GetAll(ids []string) (map[string]string, error) {
	list, _ := json.Marshal(ids)
	var object []byte
	const query = `SELECT json_group_object(id, text) FROM descriptions WHERE id IN (SELECT value FROM json_each(?))`
	err := s.pool.QueryRow(query, string(list)).Scan(&object)
	found := map[string]string{}
	if err == nil {
		err = json.Unmarshal(object, &found)
	}
	return found, s.unusable(err)
}

// Add stores a description for good. A feature that has one keeps it.
func (s *Store) Add(id, description, model string) error {
	_, err := s.pool.Exec(`INSERT OR IGNORE INTO descriptions VALUES (?, ?, ?, ?)`, id, description, model, time.Now().Unix())
	if err != nil {
		return fmt.Errorf("storing a description in %s: %w", s.path, err)
	}
	return nil
}

// Close releases the file.
func (s *Store) Close() { _ = s.pool.Close() }
