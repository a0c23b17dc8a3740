package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

const (
	// earlierPrefix starts the name of a note that has an earlier crawl's record. All such names come before earlierEnd.
	earlierPrefix, earlierEnd = "earlier ", "earlier!"
	unsettledMark             = "unsettled"
)

// keepEarlier is part of Begin's transaction, so a checkpoint has all the earlier records or holds no crawl.
func (q *Queue) keepEarlier(records iter.Seq2[store.Keyed, error]) error {
	if records != nil {
		for earlier, err := range records {
			if err == nil {
				_, err = q.exec("INSERT OR REPLACE INTO notes VALUES (?, ?)", earlierPrefix+earlier.Key, earlier.Record)
			}
			if err != nil {
				return err
			}
		}
		if err := q.putMeta(unsettledMark, []byte("true")); err != nil {
			return err
		}
	}
	return q.scan("SELECT EXISTS (SELECT 1 FROM notes WHERE name > ? AND name < ?)", []any{earlierPrefix, earlierEnd}, &q.hasEarlier)
}

func (q *Queue) dropEarlier(key string) (err error) {
	if q.hasEarlier {
		_, err = q.exec("DELETE FROM notes WHERE name = ?", earlierPrefix+key)
	}
	return err
}

func (q *Queue) Earlier(ctx context.Context) iter.Seq2[store.Keyed, error] {
	return func(yield func(store.Keyed, error) bool) {
		for after := ""; ; {
			records, err := q.readEarlier(after)
			if err = cmp.Or(err, context.Cause(ctx)); err != nil {
				yield(store.Keyed{}, err)
				return
			}
			for _, record := range records {
				after = record.Key
				if !yield(record, nil) {
					return
				}
			}
			if len(records) < recordsPerRead {
				return
			}
		}
	}
}

func (q *Queue) readEarlier(after string) (records []store.Keyed, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	// Format 1 has no notes.
	if q.empty || q.version < 2 {
		return nil, nil
	}
	const query = "SELECT name, note FROM notes WHERE name > ? AND name < ? ORDER BY name LIMIT ?"
	err = q.each(query, []any{earlierPrefix + after, earlierEnd, recordsPerRead}, func(rows *sql.Rows) error {
		var record store.Keyed
		err := rows.Scan(&record.Key, &record.Record)
		record.Key = strings.TrimPrefix(record.Key, earlierPrefix)
		records = append(records, record)
		return err
	})
	return records, err
}

func (q *Queue) IsUnsettled() (bool, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	mark, err := q.meta(unsettledMark)
	return mark != nil, err
}

func (q *Queue) Settle() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.transact(func() error { return q.putMeta(unsettledMark, nil) })
}
