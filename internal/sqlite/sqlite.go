// Package sqlite opens an SQLite file by its path, on any system.
package sqlite

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3" // This registers the driver.
)

// Open returns a pool of one connection to the file. The options are the driver's and SQLite's own.
func Open(path string, options url.Values) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite3", address(filepath.ToSlash(path), options))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	return pool, nil
}

// address puts a slash before a drive letter, since SQLite would take the "C:" of "file://C:/cache" for a host.
func address(path string, options url.Values) string {
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String()
}
