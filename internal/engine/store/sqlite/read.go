package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"iter"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// storedJob is a store.Job as the file has it.
type storedJob struct {
	MaxDepth int             `json:"max_depth"`
	MaxPages int             `json:"max_pages"`
	Settings json.RawMessage `json:"settings"`
}

func (q *Queue) Job(context.Context) (*store.Job, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	encoded, err := q.meta("job")
	if encoded == nil {
		return nil, err
	}
	var job storedJob
	err = json.Unmarshal(encoded, &job)
	return &store.Job{MaxDepth: job.MaxDepth, MaxPages: job.MaxPages, Settings: job.Settings}, err
}

// cookiePrefix starts the name of each row of cookies in the table meta.
const cookiePrefix = "cookies"

func (q *Queue) Cookies(context.Context) (map[string][]byte, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	cookies := map[string][]byte{}
	if q.empty {
		return cookies, nil
	}
	return cookies, q.each("SELECT name, value FROM meta WHERE name GLOB ?", []any{cookiePrefix + "*"}, func(rows *sql.Rows) error {
		var name string
		var value []byte
		err := rows.Scan(&name, &value)
		cookies[name[len(cookiePrefix):]] = value
		return err
	})
}

func (q *Queue) Counts(context.Context) (store.Counts, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.readCounts()
}

func (q *Queue) readCounts() (store.Counts, error) {
	counts := store.Counts{Dropped: map[string]int{}}
	encoded, err := q.meta("counts")
	if encoded != nil {
		err = json.Unmarshal(encoded, &counts)
	}
	return counts, err
}

func (q *Queue) Has(_ context.Context, key string) (bool, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.empty {
		return false, nil
	}
	return q.has(key)
}

func (q *Queue) has(key string) (found bool, err error) {
	err = q.scan("SELECT EXISTS (SELECT 1 FROM entries WHERE key = ?)", []any{key}, &found)
	return found, err
}

// QueuedRequests returns up to most of a host's requests that have no record yet.
func (q *Queue) QueuedRequests(host string, most int) (requests [][]byte, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.empty {
		return nil, nil
	}
	err = q.each("SELECT request FROM entries WHERE state = 0 AND host = ? ORDER BY depth, id LIMIT ?", []any{host, most}, func(rows *sql.Rows) error {
		var request []byte
		err := rows.Scan(&request)
		requests = append(requests, request)
		return err
	})
	return requests, err
}

// recordsPerRead keeps a slow reader from holding the lock, and large records from filling memory.
const recordsPerRead = 16

func (q *Queue) Records(ctx context.Context, after int64) iter.Seq2[store.Stored, error] {
	return func(yield func(store.Stored, error) bool) {
		for position := after; ; {
			records, err := q.readRecords(position)
			if err == nil {
				err = context.Cause(ctx)
			}
			if err != nil {
				yield(store.Stored{}, err)
				return
			}
			for _, record := range records {
				if position = record.Position; !yield(record, nil) {
					return
				}
			}
			if len(records) < recordsPerRead {
				return
			}
		}
	}
}

func (q *Queue) readRecords(after int64) (records []store.Stored, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.empty {
		return nil, nil
	}
	err = q.each("SELECT position, record FROM records WHERE position > ? ORDER BY position LIMIT ?", []any{after, recordsPerRead}, func(rows *sql.Rows) error {
		var record store.Stored
		err := rows.Scan(&record.Position, &record.Record)
		records = append(records, record)
		return err
	})
	return records, err
}
