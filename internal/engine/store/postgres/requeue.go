package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A shelved host is one that is paused for a century. It gets no new offers.
const (
	century   = 100 * 365 * 24 * time.Hour
	isShelved = "turn > now() + interval '50 years'"
)

func (s *Queue) Shelve(ctx context.Context, host string) error { return s.Pause(ctx, host, century) }

// unshelve lets the shelved hosts' entries be claimed again.
func (s *Queue) unshelve(ctx context.Context) error {
	var hosts []string
	return s.change(ctx, func(reads *pgx.Batch) {
		reads.Queue("WITH back AS (DELETE FROM yoink.hosts WHERE " + isShelved + " RETURNING host) SELECT ARRAY(SELECT host FROM back)").
			QueryRow(func(row pgx.Row) error { return row.Scan(&hosts) })
	}, func(_ context.Context, c *change) error {
		c.touchAll(hosts)
		return nil
	})
}

func (s *Queue) Requeue(ctx context.Context, redos []store.Redo) error {
	var positions, removed []int64
	var digests []digest
	for _, redo := range redos {
		positions, digests = append(positions, redo.Position), append(digests, digestOf(redo.Key))
	}
	var book *ledger
	return s.change(ctx, func(reads *pgx.Batch) {
		reads.Queue("WITH gone AS (DELETE FROM yoink.records WHERE position = ANY($1) RETURNING position) SELECT ARRAY(SELECT position FROM gone)", positions).
			QueryRow(func(row pgx.Row) error { return row.Scan(&removed) })
		book = readLedger(reads, digests)
	}, func(ctx context.Context, c *change) error {
		for _, redo := range redos {
			// An earlier try may have taken effect, with only its answer lost.
			if !slices.Contains(removed, redo.Position) {
				continue
			}
			if c.done--; redo.Failed {
				c.failed--
			}
			if r := book.byDigest[digestOf(redo.Key)]; r != nil && r.state == done {
				r.state = waiting
				c.queued++
				c.touch(r.host, 0)
				c.writes.Queue("UPDATE yoink.entries SET state = 0, attempts = 0, job = NULL, key = $2, request = $3 WHERE id = $1", r.id, []byte(redo.Key), redo.Request)
			} else if _, _, err := book.addBatch(ctx, c, store.Batch{Entries: []store.Entry{redo.Entry}}, redo.Depth); err != nil {
				return err
			}
		}
		book.write(c)
		return nil
	})
}
