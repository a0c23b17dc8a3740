package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"maps"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// The values of entries.state.
const (
	queued = iota
	done
	tooDeep
	skipped
)

func (q *Queue) Begin(ctx context.Context, job store.Job, start []store.Entry) (err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err := q.startWriting(ctx); err != nil {
		return err
	}
	if q.counts, err = q.readCounts(); err != nil {
		return err
	}
	q.job = job
	err = q.change(func() error {
		if err := q.migrate(ctx); err != nil {
			return err
		}
		if _, _, err := q.addBatch(store.Batch{Entries: start}, 0); err != nil {
			return err
		}
		if err := q.keepEarlier(job.Earlier); err != nil {
			return err
		}
		return q.putJSON("job", storedJob{job.MaxDepth, job.MaxPages, job.Settings})
	})
	if err != nil {
		return err
	}
	q.empty, q.version = false, SchemaVersion
	return q.each("SELECT DISTINCT host FROM entries WHERE state = 0", nil, func(rows *sql.Rows) error {
		var host string
		err := rows.Scan(&host)
		q.noteQueued(host, first)
		return err
	})
}

// change runs do in a transaction that also stores the counts, and restores them if it fails.
func (q *Queue) change(do func() error) error {
	before := q.counts
	q.counts.Dropped = maps.Clone(before.Dropped)
	err := q.transact(func() error {
		if err := do(); err != nil {
			return err
		}
		return q.putJSON("counts", q.counts)
	})
	if err != nil {
		q.counts = before
	}
	return err
}

func (q *Queue) Commit(_ context.Context, task *store.Task, result store.Result) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.inHand[task.ID] {
		return store.ErrStale
	}
	defer q.putDown(task)
	return q.change(func() error {
		var depth, rank int
		if err := q.scan("SELECT depth, rank FROM entries WHERE id = ?", []any{task.ID}, &depth, &rank); err != nil {
			return err
		}
		for name, cookie := range result.Cookies {
			if err := q.putMeta(cookiePrefix+name, cookie); err != nil {
				return err
			}
		}
		if result.Skipped {
			return q.skip(task, result, depth, rank)
		}
		if err := cmp.Or(q.dropEarlier(task.Key), q.review(result)); err != nil {
			return err
		}
		fates, children, err := q.addFound(result.Found, depth)
		if err != nil {
			return err
		}
		if _, err := q.exec("UPDATE entries SET state = 1, request = NULL, children = ? WHERE id = ?", children, task.ID); err != nil {
			return err
		}
		q.counts.Queued--
		final, err := result.Finish(depth, fates)
		if err != nil {
			return err
		}
		return q.addRecord(final)
	})
}

func (q *Queue) addRecord(final store.Final) error {
	for reason, count := range final.Dropped {
		q.counts.Dropped[reason] += count
	}
	if final.Record == nil {
		return nil
	}
	q.counts.Done++
	if final.Failed {
		q.counts.Failed++
	}
	_, err := q.exec("INSERT INTO records (record) VALUES (?)", final.Record)
	return err
}

func (q *Queue) addFound(found []store.Batch, depth int) (fates [][]store.Fate, children []byte, err error) {
	for _, batch := range found {
		childDepth := depth + 1
		if batch.Aside {
			childDepth = depth
		}
		batchFates, ids, err := q.addBatch(batch, childDepth)
		if err != nil {
			return nil, nil, err
		}
		fates = append(fates, batchFates)
		if !batch.Aside {
			children = append(children, ids...)
		}
	}
	return fates, children, nil
}

// addBatch returns each entry's fate, and the ids of those that are in the table.
func (q *Queue) addBatch(batch store.Batch, depth int) (fates []store.Fate, ids []byte, err error) {
	fresh := 0
	for _, entry := range batch.Entries {
		var id int64
		var known, state, rank int
		fate := store.Duplicate
		err := q.scan("SELECT id, depth, state, rank FROM entries WHERE key = ?", []any{entry.Key}, &id, &known, &state, &rank)
		if err == nil && entry.Rank < rank && state != done {
			state, err = q.promote(id, entry, state)
		}
		switch isNew := errors.Is(err, sql.ErrNoRows); {
		case isNew && entry.Rank == store.Unwanted:
			fates = append(fates, store.Refused)
			continue
		case isNew && batch.Limit > 0 && fresh == batch.Limit:
			fates = append(fates, store.OverLimit)
			continue
		case isNew:
			fresh++
			fate = store.Added
			id, err = q.insert(entry, depth)
		case err == nil && depth < known:
			if state == tooDeep {
				fate = store.Added
			}
			err = q.moveUp(id, depth)
		}
		if err != nil {
			return nil, nil, err
		}
		if q.stateAt(depth) == tooDeep && (fate == store.Added || state == tooDeep) {
			fate = store.TooDeep
		}
		fates, ids = append(fates, fate), binary.AppendVarint(ids, id)
	}
	return fates, ids, nil
}

func (q *Queue) stateAt(depth int) int {
	if q.job.MaxDepth >= 0 && depth > q.job.MaxDepth {
		return tooDeep
	}
	return queued
}

func (q *Queue) insert(entry store.Entry, depth int) (int64, error) {
	state := q.stateAt(depth)
	if state == queued {
		q.counts.Queued++
		q.noteQueued(entry.Host, place{entry.Rank, depth})
	}
	const insert = "INSERT INTO entries (key, host, depth, state, rank, request) VALUES (?, ?, ?, ?, ?, ?)"
	return q.exec(insert, entry.Key, entry.Host, depth, state, entry.Rank, entry.Request)
}

// moveUp gives an entry a smaller depth, and passes that on to all that it leads to, so that no page is fetched twice.
func (q *Queue) moveUp(id int64, depth int) error {
	for level := []int64{id}; len(level) > 0; depth++ {
		var next []int64
		for _, id := range level {
			var host string
			var state int
			var children []byte
			err := q.scan("SELECT host, state, children FROM entries WHERE id = ? AND depth > ?", []any{id, depth}, &host, &state, &children)
			if errors.Is(err, sql.ErrNoRows) {
				continue
			} else if err != nil {
				return err
			}
			if state == tooDeep && q.stateAt(depth) == queued {
				state = queued
				q.counts.Queued++
			}
			if state == queued {
				q.noteQueued(host, place{depth: depth})
			}
			if _, err := q.exec("UPDATE entries SET depth = ?, state = ? WHERE id = ?", depth, state, id); err != nil {
				return err
			}
			next = appendIDs(next, children)
		}
		level = next
	}
	return nil
}

func appendIDs(ids []int64, packed []byte) []int64 {
	for {
		id, size := binary.Varint(packed)
		if size <= 0 {
			return ids
		}
		ids, packed = append(ids, id), packed[size:]
	}
}
