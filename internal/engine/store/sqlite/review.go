package sqlite

import (
	"database/sql"
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// review lets a result see and change the notes.
func (q *Queue) review(result store.Result) error {
	if result.Review == nil {
		return nil
	}
	memory := store.Memory{Notes: map[string][]byte{}, Has: q.has}
	for _, name := range result.Recall {
		var note []byte
		err := q.scan("SELECT note FROM notes WHERE name = ?", []any{name}, &note)
		if err == nil {
			memory.Notes[name] = note
		} else if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	changed, err := result.Review(memory)
	if err != nil {
		return err
	}
	for name, note := range changed {
		if _, err := q.exec("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, note); err != nil {
			return err
		}
	}
	return nil
}

// skip sets a task aside, unless it has been found with a better rank since it was read.
func (q *Queue) skip(task *store.Task, result store.Result, depth, rank int) error {
	if rank < task.Rank {
		q.noteQueued(task.Host, first)
		return nil
	}
	if _, err := q.exec("UPDATE entries SET state = ? WHERE id = ?", skipped, task.ID); err != nil {
		return err
	}
	q.counts.Queued--
	final, err := result.Finish(depth, nil)
	if err != nil {
		return err
	}
	return q.addRecord(final)
}

// promote gives an entry a better rank, and returns its state. One that was skipped is queued again.
func (q *Queue) promote(id int64, entry store.Entry, state int) (int, error) {
	if state == skipped {
		state = queued
		q.counts.Queued++
	}
	if state == queued {
		q.noteQueued(entry.Host, first)
	}
	_, err := q.exec("UPDATE entries SET rank = ?, state = ? WHERE id = ?", entry.Rank, state, id)
	return state, err
}
