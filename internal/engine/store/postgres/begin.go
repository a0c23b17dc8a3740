package postgres

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

const (
	// SchemaVersion is the version of schema.sql, which a database keeps in yoink.crawl.
	SchemaVersion = 1
	// riverVersion is the migration of River's that goes with it. jobs.go relies on its river_job.
	riverVersion = 8
	schemaName   = "yoink"
	// schemaLock is "yoin".
	schemaLock = 0x796f696e
)

//go:embed schema.sql
var schema string

var errBegunMeanwhile = errors.New("another crawl has just begun in this database: join it with the worker command, or name another database")

// hasSchema reports whether the tables exist, and refuses ones that are too new.
func (s *Queue) hasSchema(ctx context.Context) (exists bool, err error) {
	const query = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'yoink' AND tablename = 'crawl')"
	if err := s.pool.QueryRow(ctx, query).Scan(&exists); err != nil || !exists {
		return false, err
	}
	var version int
	if err := s.pool.QueryRow(ctx, "SELECT version FROM yoink.crawl").Scan(&version); err != nil {
		return false, fmt.Errorf("reading the checkpoint's format from yoink.crawl: %w", err)
	}
	if version > SchemaVersion {
		return false, fmt.Errorf("the checkpoint is from a newer yoink-browser: it has format %d, and this one reads up to %d", version, SchemaVersion)
	}
	return true, nil
}

func (s *Queue) createSchema(ctx context.Context) error {
	pooled, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	// River's migrations need a transaction each, so the lock is a session's, and goes with the connection.
	conn := pooled.Hijack()
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", schemaLock); err != nil {
		return err
	}
	if exists, err := s.hasSchema(ctx); exists || err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, "CREATE SCHEMA IF NOT EXISTS yoink"); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(s.pool), &rivermigrate.Config{Schema: schemaName, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: riverVersion}); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, fmt.Sprintf("%s INSERT INTO yoink.crawl (version) VALUES (%d)", schema, SchemaVersion))
	return err
}

// Begin replaces a job only if Job has shown it to this process, so that of two crawls that begin at once, one fails.
func (s *Queue) Begin(ctx context.Context, job store.Job, start []store.Entry) error {
	if err := s.retry(ctx, s.createSchema); err != nil {
		return fmt.Errorf("creating the checkpoint's tables: %w", err)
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
