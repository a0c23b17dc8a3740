package postgres

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

const (
	// SchemaVersion is the version of our tables, which each crawl keeps in yoink.crawl.
	SchemaVersion = 3
	// schemaLock is "yoin".
	schemaLock = 0x796f696e
)

var (
	//go:embed schema.sql
	createTables string
	//go:embed offers.sql
	createOffers string
	//go:embed upgrade2.sql
	upgradeTo2 string
	//go:embed upgrade3.sql
	upgradeTo3 string
)

// version returns 0 if the crawl has no tables, and refuses ones that are too new.
func (s *Queue) version(ctx context.Context) (version int, err error) {
	var exists bool
	const query = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = $2)"
	if err := s.pool.QueryRow(ctx, query, s.schema, s.prefix+"crawl").Scan(&exists); err != nil || !exists {
		return 0, err
	}
	if err := s.pool.QueryRow(ctx, s.sql("SELECT version FROM yoink.crawl")).Scan(&version); err != nil {
		return 0, fmt.Errorf("reading the checkpoint's format from %s: %w", s.sql("yoink.crawl"), err)
	}
	if version > SchemaVersion {
		return 0, fmt.Errorf("the checkpoint is from a newer yoink-browser: it has format %d, and this one reads up to %d", version, SchemaVersion)
	}
	return version, nil
}

// prepare creates or upgrades River's tables and ours. A process that only reads does not call it.
func (s *Queue) prepare(ctx context.Context) error {
	if s.prepared {
		return nil
	}
	// An upgrade reads every entry, which may take longer than one try is given.
	err := s.retry(ctx, func(context.Context) error {
		// River's migrations need a transaction each, so this one only holds the lock.
		return pgx.BeginFunc(ctx, s.pool, func(lock pgx.Tx) error {
			if _, err := lock.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", schemaLock); err != nil {
				return err
			}
			return s.migrate(ctx)
		})
	})
	if sqlState(err) == "42501" {
		err = fmt.Errorf("%w: give the role a schema of its own, with CREATE SCHEMA yoink AUTHORIZATION ROLE, or name one in the URL with ?search_path=SCHEMA", err)
	}
	if err != nil {
		return fmt.Errorf("preparing the checkpoint's tables: %w", err)
	}
	s.prepared = true
	return nil
}

func (s *Queue) migrate(ctx context.Context) error {
	if err := s.createSchema(ctx); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(s.pool), &rivermigrate.Config{Schema: s.schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	version, err := s.version(ctx)
	switch {
	case err != nil:
	case version == 0:
		_, err = s.pool.Exec(ctx, s.sql(createTables+createOffers+"INSERT INTO yoink.crawl (version) VALUES (2);"+upgradeTo3))
	case version == 1:
		err = s.upgrade(ctx)
	case version == 2:
		// The crawl's row is locked first, as every change does.
		_, err = s.pool.Exec(ctx, s.sql("SELECT FROM yoink.crawl FOR UPDATE;"+upgradeTo3))
	}
	return err
}

// createSchema looks first, since even IF NOT EXISTS needs the right to create one.
func (s *Queue) createSchema(ctx context.Context) error {
	var exists bool
	if err := s.pool.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1)", s.schema).Scan(&exists); err != nil || exists {
		return err
	}
	_, err := s.pool.Exec(ctx, "CREATE SCHEMA "+pgx.Identifier{s.schema}.Sanitize())
	return err
}

// upgrade brings format 1 up to date in one transaction.
func (s *Queue) upgrade(ctx context.Context) error {
	var hosts []string
	err := s.tryChange(ctx, upgradeTo2+createOffers+upgradeTo3, func(reads *pgx.Batch) {
		reads.Queue("SELECT ARRAY(SELECT DISTINCT host FROM yoink.entries WHERE state = 0)").QueryRow(func(row pgx.Row) error { return row.Scan(&hosts) })
	}, func(_ context.Context, c *change) error {
		c.touchAll(hosts)
		return nil
	})
	if err != nil {
		return err
	}
	s.log.Info(fmt.Sprintf("the checkpoint has been upgraded to format %d, which older versions can't work on", SchemaVersion))
	// Nothing fetches the jobs of format 1 any more, so this only frees their space. Other programs may use the same queue.
	_, err = s.pool.Exec(ctx, s.sql(`DELETE FROM yoink.river_job WHERE queue = 'default' AND kind = 'page'
		AND args IN (SELECT jsonb_build_object('host', host, 'entry', id) FROM yoink.entries)`))
	return err
}
