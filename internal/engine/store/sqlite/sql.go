package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// These helpers expect q.mu to be held. Their statements are short, so none is interrupted.

func (q *Queue) prepared(query string) (*sql.Stmt, error) {
	if q.conn == nil {
		return nil, errors.New("the checkpoint is closed")
	}
	statement, found := q.statements[query]
	if found {
		return statement, nil
	}
	statement, err := q.conn.PrepareContext(context.Background(), query)
	if err == nil {
		q.statements[query] = statement
	}
	return statement, err
}

// exec returns the id of the row that it inserts, if it does.
func (q *Queue) exec(query string, args ...any) (int64, error) {
	statement, err := q.prepared(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (q *Queue) scan(query string, args []any, into ...any) error {
	statement, err := q.prepared(query)
	if err != nil {
		return err
	}
	return statement.QueryRow(args...).Scan(into...)
}

func (q *Queue) each(query string, args []any, row func(*sql.Rows) error) error {
	statement, err := q.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := row(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (q *Queue) transact(do func() error) error {
	_, err := q.exec("BEGIN IMMEDIATE")
	if err == nil {
		err = do()
	}
	if err == nil {
		_, err = q.exec("COMMIT")
	}
	if err != nil {
		_, _ = q.exec("ROLLBACK") // after some errors SQLite has done it already
		return fmt.Errorf("writing the checkpoint %s: %w", q.path, err)
	}
	return nil
}

// putMeta removes the name if value is nil.
func (q *Queue) putMeta(name string, value []byte) (err error) {
	if value == nil {
		_, err = q.exec("DELETE FROM meta WHERE name = ?", name)
	} else {
		_, err = q.exec("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)
	}
	return err
}

func (q *Queue) putJSON(name string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return q.putMeta(name, encoded)
}

// meta returns nil if there is no such value.
func (q *Queue) meta(name string) (value []byte, err error) {
	if q.empty {
		return nil, nil
	}
	if err = q.scan("SELECT value FROM meta WHERE name = ?", []any{name}, &value); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}
