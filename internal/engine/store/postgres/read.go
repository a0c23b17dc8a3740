package postgres

import (
	"context"
	"iter"

	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// recordsPerRead keeps large records from filling memory.
const recordsPerRead = 64

func (s *Queue) queryRow(ctx context.Context, query string, args []any, into ...any) error {
	return s.retry(ctx, func(ctx context.Context) error { return s.pool.QueryRow(ctx, query, args...).Scan(into...) })
}

// unlessEmpty forgives the lack of our tables, which only Begin creates.
func (s *Queue) unlessEmpty(err error) error {
	if sqlState(err) == "42P01" && !s.sawCrawl.Load() {
		return nil
	}
	return err
}

func (s *Queue) Job(ctx context.Context) (*store.Job, error) {
	var version int
	// Asking first keeps a waiting worker from filling the server's log with errors.
	err := s.retry(ctx, func(ctx context.Context) (err error) {
		version, err = s.version(ctx)
		return err
	})
	if err != nil || version == 0 {
		return nil, err
	}
	var begun bool
	var job store.Job
	err = s.queryRow(ctx, s.sql("SELECT begun_by IS NOT NULL, max_depth, max_pages, settings FROM yoink.crawl"), nil, &begun, &job.MaxDepth, &job.MaxPages, &job.Settings)
	if err != nil || !begun {
		return nil, err
	}
	s.sawCrawl.Store(true)
	return &job, nil
}

// Cookies returns nil: a shared database is no place for them.
func (s *Queue) Cookies(context.Context) (map[string][]byte, error) { return nil, nil }

func (s *Queue) Counts(ctx context.Context) (store.Counts, error) {
	counts := store.Counts{Dropped: map[string]int{}}
	const query = "SELECT done, failed, queued, (SELECT coalesce(jsonb_object_agg(reason, count), '{}') FROM yoink.dropped) FROM yoink.crawl"
	err := s.queryRow(ctx, s.sql(query), nil, &counts.Done, &counts.Failed, &counts.Queued, &counts.Dropped)
	return counts, s.unlessEmpty(err)
}

func (s *Queue) Has(ctx context.Context, key string) (found bool, err error) {
	err = s.queryRow(ctx, s.sql("SELECT EXISTS (SELECT FROM yoink.entries WHERE digest = $1)"), []any{digestOf(key)}, &found)
	return found, s.unlessEmpty(err)
}

func (s *Queue) Records(ctx context.Context, after int64) iter.Seq2[store.Stored, error] {
	return func(yield func(store.Stored, error) bool) {
		for position := after; ; {
			var records []store.Stored
			err := s.retry(ctx, func(ctx context.Context) error {
				rows, err := s.pool.Query(ctx, s.sql("SELECT position, record FROM yoink.records WHERE position > $1 ORDER BY position LIMIT $2"), position, recordsPerRead)
				if err == nil {
					records, err = pgx.CollectRows(rows, pgx.RowToStructByPos[store.Stored])
				}
				return err
			})
			if err = s.unlessEmpty(err); err != nil {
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
