// Package sqlite is the queue of a crawl on one machine, in one file.
package sqlite

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

const (
	// SchemaVersion is the version of the format, which a file keeps as its user_version.
	SchemaVersion = 2
	// applicationID is "yoin", and marks a file as ours.
	applicationID = 0x796f696e
)

//go:embed schema.sql
var schema string

//go:embed upgrade2.sql
var upgradeTo2 string

// A Queue is an open checkpoint file.
type Queue struct {
	path string
	lock *flock.Flock // nil for a reader

	mu sync.Mutex
	db *sql.DB
	// conn is the one connection, so that statements are prepared once.
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	// empty is set for a file in which no crawl has begun.
	empty bool
	// version is the format that the file had when it was opened.
	version int
	// writing is set by Begin. Until then the file is left as it is.
	writing bool
	// hasEarlier is set if the file has records of an earlier crawl.
	hasEarlier bool
	job        store.Job
	counts     store.Counts
	claims
}

// Open opens a checkpoint to work on, which need not exist. Only one process can.
func Open(ctx context.Context, path string) (*Queue, error) {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	lock := flock.New(path + "-lock")
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("the checkpoint %s can't be written: %w", path, errors.Unwrap(err))
	}
	if !locked {
		return nil, fmt.Errorf("the checkpoint %s is in use by another crawl", path)
	}
	q := &Queue{path: path, lock: lock, empty: true, claims: newClaims()}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return q, nil
	}
	return q.opened(q.inspect(ctx))
}

// OpenToRead opens a checkpoint that exists, also while a crawl works on it.
func OpenToRead(ctx context.Context, path string) (*Queue, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	q := &Queue{path: path}
	return q.opened(q.inspect(ctx))
}

func (q *Queue) opened(err error) (*Queue, error) {
	if err != nil {
		_ = q.Close() // err says more
		return nil, err
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context, parameters string) error {
	if err := q.disconnect(); err != nil {
		return err
	}
	absolute, err := filepath.Abs(q.path)
	if err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: "_pragma=busy_timeout(5000)&" + parameters}
	if q.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	q.statements = map[string]*sql.Stmt{}
	q.conn, err = q.db.Conn(ctx)
	return err
}

// inspect checks the file without writing to it.
func (q *Queue) inspect(ctx context.Context) error {
	var id, version, tables int
	var verdict string
	err := q.connect(ctx, "mode=ro")
	if err == nil {
		err = q.scan("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version", nil, &id, &version, &tables)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s is damaged, or is not a checkpoint: %w", q.path, err)
	case id == 0 && tables == 0:
		q.empty = true
		return nil
	case id != applicationID:
		return fmt.Errorf("%s is another program's database, not a checkpoint", q.path)
	case version > SchemaVersion:
		return fmt.Errorf("the checkpoint %s is from a newer yoink-browser: it has format %d, and this one reads up to %d", q.path, version, SchemaVersion)
	}
	if err := q.scan("PRAGMA quick_check(1)", nil, &verdict); err != nil || verdict != "ok" {
		return fmt.Errorf("the checkpoint %s is damaged: %s", q.path, strings.Join(strings.Fields(fmt.Sprint(errors.Join(err, errors.New(verdict)))), " "))
	}
	q.empty, q.version = false, version
	return nil
}

func (q *Queue) startWriting(ctx context.Context) error {
	if err := q.disconnect(); err != nil {
		return err
	}
	// The file holds cookies. SQLite gives its side files the same mode.
	file, err := os.OpenFile(q.path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(0o600), file.Close()); err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	// With a write-ahead log, NORMAL loses nothing when the process is killed, and stays whole when the power fails.
	// The first switch to it needs no journal, which a reader could not roll back after a kill.
	err = q.connect(ctx, "_pragma=synchronous(NORMAL)&_pragma=cache_size(-32768)&_pragma=wal_autocheckpoint(8000)&_pragma=temp_store(MEMORY)")
	if err == nil && q.empty {
		_, err = q.conn.ExecContext(ctx, "PRAGMA journal_mode = OFF")
	}
	if err == nil {
		_, err = q.conn.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	q.writing = err == nil
	return err
}

// migrate creates the tables, or brings them up to date.
func (q *Queue) migrate(ctx context.Context) error {
	statements := upgradeTo2
	if q.empty {
		statements = schema + ";" + upgradeTo2
	} else if q.version == SchemaVersion {
		return nil
	}
	const marks = "; PRAGMA application_id = %d; PRAGMA user_version = %d"
	_, err := q.conn.ExecContext(ctx, statements+fmt.Sprintf(marks, applicationID, SchemaVersion))
	return err
}

func (q *Queue) disconnect() error {
	if q.db == nil {
		return nil
	}
	var errs []error
	for _, statement := range q.statements {
		errs = append(errs, statement.Close())
	}
	if q.conn != nil {
		errs = append(errs, q.conn.Close())
	}
	errs = append(errs, q.db.Close())
	q.db, q.conn, q.statements = nil, nil, nil
	return errors.Join(errs...)
}

// Close folds the log into the file, and unlocks it.
func (q *Queue) Close() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.writing && q.conn != nil {
		// Out of WAL mode, the file can be read from a read-only place and leaves no side files. A reader can prevent it.
		_, _ = q.conn.ExecContext(context.Background(), "PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
	}
	err := q.disconnect()
	if q.lock != nil {
		// Windows removes no file that is open. Elsewhere, removing it first keeps a newcomer from locking one that is about to go.
		removed := os.Remove(q.lock.Path()) == nil
		err = errors.Join(err, q.lock.Close())
		if !removed {
			_ = os.Remove(q.lock.Path())
		}
		q.lock = nil
	}
	return err
}
