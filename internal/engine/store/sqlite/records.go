package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

func (q *Queue) Requeue(_ context.Context, redos []store.Redo) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.change(func() error {
		for _, redo := range redos {
			if _, err := q.exec("DELETE FROM records WHERE position = ?", redo.Position); err != nil {
				return err
			}
			if q.counts.Done--; redo.Failed {
				q.counts.Failed--
			}
			const requeue = `INSERT INTO entries (key, host, depth, state, request) VALUES (?, ?, ?, 0, ?)
				ON CONFLICT (key) DO UPDATE SET state = 0, attempts = 0, request = excluded.request WHERE state != 0 RETURNING host`
			var host string
			if err := q.scan(requeue, []any{redo.Key, redo.Host, redo.Depth, redo.Request}, &host); err == nil {
				q.counts.Queued++
				q.noteQueued(host, first)
			} else if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
}

func (q *Queue) Add(_ context.Context, entries []store.Entry, depths []int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.change(func() error {
		for i := range entries {
			if _, _, err := q.addBatch(store.Batch{Entries: entries[i : i+1]}, depths[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Forget removes the records up to a position, for a crawl that will not be read again. The counts stay.
func (q *Queue) Forget(position int64) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.transact(func() error {
		// The last row stays, so that its position is not given out again.
		_, err := q.exec("DELETE FROM records WHERE position < ?", position)
		return err
	})
}
