package postgres

import (
	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// recall has the ledger get these notes when reads is sent.
func (l *ledger) recall(reads *pgx.Batch, group []*ending) {
	var digests []digest
	for _, e := range group {
		if e.result == nil {
			continue
		}
		for _, name := range e.result.Recall {
			digests = append(digests, digestOf(name))
		}
	}
	if len(digests) == 0 {
		return
	}
	var key digest
	var note []byte
	reads.Queue("SELECT digest, note FROM yoink.notes WHERE digest = ANY($1)", digests).
		Query(eachRow(func() { l.notes[key] = note }, &key, &note))
}

// review lets a result see and change the notes.
func (l *ledger) review(result *store.Result) error {
	if result.Review == nil {
		return nil
	}
	has := func(key string) (bool, error) { return l.byDigest[digestOf(key)] != nil, nil }
	memory := store.Memory{Notes: map[string][]byte{}, Has: has}
	for _, name := range result.Recall {
		if note, found := l.notes[digestOf(name)]; found {
			memory.Notes[name] = note
		}
	}
	changed, err := result.Review(memory)
	for name, note := range changed {
		l.notes[digestOf(name)], l.changedNotes[digestOf(name)] = note, true
	}
	return err
}

func (l *ledger) writeNotes(c *change) {
	var digests []digest
	var notes [][]byte
	for key := range l.changedNotes {
		digests, notes = append(digests, key), append(notes, l.notes[key])
	}
	if len(digests) > 0 {
		c.writes.Queue(`INSERT INTO yoink.notes SELECT * FROM unnest($1::uuid[], $2::bytea[])
			ON CONFLICT (digest) DO UPDATE SET note = excluded.note`, digests, notes)
	}
}

// promote gives a row a better rank. One that was skipped is queued again.
func (c *change) promote(r *row, rank int) {
	r.rank, r.moved = rank, true
	if r.state == skipped {
		r.state = waiting
		c.queued++
		c.touch(r.host, 0)
	}
}
