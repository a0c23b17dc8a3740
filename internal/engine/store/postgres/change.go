package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

const (
	// indexPlans keeps the planner to indexes, since statistics lag far behind tables that grow this fast.
	indexPlans = `SET LOCAL jit = off; SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;
		SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;`
	// begin has a timeout, so that a process that freezes with the crawl's row locked does not stop the others for long.
	begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = %d; " + indexPlans
)

// A change is a transaction that has the crawl's row locked.
type change struct {
	tables
	tx pgx.Tx
	// writes are sent together, so that the lock is held for few round trips.
	writes pgx.Batch
	// refill has the hosts that may be short of offers, each with the delay for its new ones.
	refill map[string]time.Duration
	// jobs are for the offers that writes has made.
	jobs []river.InsertManyParams
	totals
}

// totals is the part of yoink.crawl that changes consult.
type totals struct {
	maxDepth, maxPages, done, failed, queued, inHand int
	lastEntry                                        int64
}

func (t totals) hasRoom() bool { return t.maxPages == 0 || t.done+t.inHand < t.maxPages }

// change locks the crawl, runs the queries that read adds, calls write, and commits. It may start over.
func (s *Queue) change(ctx context.Context, read func(*pgx.Batch), write func(context.Context, *change) error) error {
	return s.retry(ctx, func(ctx context.Context) error { return s.tryChange(ctx, "", read, write) })
}

// tryChange runs the statements of prelude before all else.
func (s *Queue) tryChange(ctx context.Context, prelude string, read func(*pgx.Batch), write func(context.Context, *change) error) error {
	select {
	case s.changing <- struct{}{}:
		defer func() { <-s.changing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	tx, err := s.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: fmt.Sprintf(begin, (s.lease/2).Milliseconds()) + s.sql(prelude)})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback(ctx) }() // if it fails, the connection is closed
	c := &change{tables: s.tables, tx: tx, refill: map[string]time.Duration{}}
	var reads pgx.Batch
	reads.Queue("SELECT max_depth, max_pages, done, failed, queued, leased, last_entry FROM yoink.crawl FOR UPDATE").QueryRow(func(row pgx.Row) error {
		return row.Scan(&c.maxDepth, &c.maxPages, &c.done, &c.failed, &c.queued, &c.inHand, &c.lastEntry)
	})
	read(&reads)
	if err := tx.SendBatch(ctx, s.batch(&reads)).Close(); err != nil {
		return err
	}
	if err := write(ctx, c); err != nil {
		return err
	}
	c.makeOffers()
	c.writes.Queue("UPDATE yoink.crawl SET done = $1, failed = $2, queued = $3, leased = $4, last_entry = $5", c.done, c.failed, c.queued, c.inHand, c.lastEntry)
	if err := tx.SendBatch(ctx, s.batch(&c.writes)).Close(); err != nil {
		return err
	}
	if len(c.jobs) > 0 {
		if _, err := s.jobs.InsertManyTx(ctx, tx, c.jobs); err != nil {
			return err
		}
	}
	return tx.Commit(ctx)
}

// eachRow scans every row into the same variables, and calls use after each.
func eachRow(use func(), into ...any) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, into, func() error { use(); return nil })
		return err
	}
}
