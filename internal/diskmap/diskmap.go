// Package diskmap is a map in a temporary file, for what must be remembered of every page without growing in memory.
package diskmap

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite"

	"github.com/yoink-browser/yoink/internal/scratch"
)

// A Map keeps its keys in the order in which they were added. It is safe for concurrent use.
type Map struct {
	dir                  *scratch.Dir
	db                   *sql.DB
	put, add, get, after *sql.Stmt
}

// New returns an empty Map.
func New() (*Map, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	m := &Map{dir: dir}
	if err := m.open(); err != nil {
		m.Close()
		return nil, failure(err)
	}
	return m, nil
}

func (m *Map) open() (err error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(m.dir.Path), "/") + "/map.db"}
	if m.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	// Nothing outlives the process, so all happens on one connection, in a transaction that never ends.
	m.db.SetMaxOpenConns(1)
	_, err = m.db.Exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -8000; BEGIN;
		CREATE TABLE map (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, value BLOB)`)
	for statement, query := range map[**sql.Stmt]string{
		&m.put:   "INSERT INTO map (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
		&m.add:   "INSERT OR IGNORE INTO map (key, value) VALUES (?, ?)",
		&m.get:   "SELECT value FROM map WHERE key = ?",
		&m.after: "SELECT id, key FROM map WHERE id > ? ORDER BY id LIMIT 500",
	} {
		if err == nil {
			*statement, err = m.db.Prepare(query)
		}
	}
	return err
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("using a temporary file: %w", err)
}

// Put sets a key's value.
func (m *Map) Put(key string, value []byte) error {
	_, err := m.put.Exec(key, value)
	return failure(err)
}

// Add is Put for a key that is new, and reports whether it is.
func (m *Map) Add(key string, value []byte) (bool, error) {
	result, err := m.add.Exec(key, value)
	if err != nil {
		return false, failure(err)
	}
	added, err := result.RowsAffected()
	return added > 0, failure(err)
}

// Get returns a key's value, or nil.
func (m *Map) Get(key string) (value []byte, err error) {
	if err = m.get.QueryRow(key).Scan(&value); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, failure(err)
}

// Keys yields every key. The Map can be used meanwhile.
func (m *Map) Keys() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for id := int64(0); ; {
			keys, err := m.keysAfter(&id)
			if err != nil {
				yield("", failure(err))
			}
			if err != nil || len(keys) == 0 {
				return
			}
			for _, key := range keys {
				if !yield(key, nil) {
					return
				}
			}
		}
	}
}

func (m *Map) keysAfter(id *int64) (keys []string, err error) {
	rows, err := m.after.Query(*id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var key string
		if err := rows.Scan(id, &key); err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, rows.Err()
}

// Close removes the file.
func (m *Map) Close() {
	if m.db != nil {
		_ = m.db.Close() // nothing in it is wanted
	}
	m.dir.Remove()
}

// EachSorted calls each with every value, in the order of the keys' bytes. The Map can't be used meanwhile.
func (m *Map) EachSorted(each func(value []byte) error) error {
	rows, err := m.db.Query("SELECT value FROM map ORDER BY key")
	if err != nil {
		return failure(err)
	}
	defer rows.Close()
	for rows.Next() {
		var value []byte
		if err := rows.Scan(&value); err != nil {
			return failure(err)
		}
		if err := each(value); err != nil {
			return err
		}
	}
	return failure(rows.Err())
}
