package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

var errBegunMeanwhile = errors.New("another crawl has just begun in this database: join it with the worker command, or give this one another Options.Name")

// Begin replaces a job only if Job has shown it to this process, so that of two crawls that begin at once, one fails.
func (s *Queue) Begin(ctx context.Context, job store.Job, start []store.Entry) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	var begunBy *string
	var book *ledger
	err := s.change(ctx, func(reads *pgx.Batch) {
		reads.Queue("SELECT begun_by FROM yoink.crawl").QueryRow(func(row pgx.Row) error { return row.Scan(&begunBy) })
		book = readLedger(reads, digestsOf([]store.Batch{{Entries: start}}))
	}, func(ctx context.Context, c *change) error {
		if begunBy != nil && *begunBy != s.name && !s.sawCrawl.Load() {
			return errBegunMeanwhile
		}
		c.maxDepth = job.MaxDepth
		c.writes.Queue("UPDATE yoink.crawl SET begun_by = $1, max_depth = $2, max_pages = $3, settings = $4", s.name, job.MaxDepth, job.MaxPages, job.Settings)
		if _, _, err := book.addBatch(ctx, c, store.Batch{Entries: start}, 0); err != nil {
			return err
		}
		book.write(c)
		return nil
	})
	if err != nil {
		return err
	}
	s.sawCrawl.Store(true)
	return s.unshelve(ctx)
}

// End stops the crawl for every process, until the next Begin. The pages in hand are left queued, and their results refused.
func (s *Queue) End(ctx context.Context) error {
	// No page fits under this limit.
	if err := s.change(ctx, func(reads *pgx.Batch) { reads.Queue("UPDATE yoink.crawl SET max_pages = -1") }, func(context.Context, *change) error { return nil }); err != nil {
		return err
	}
	return s.takeBack(ctx, "holder <> $1", "", nil)
}
