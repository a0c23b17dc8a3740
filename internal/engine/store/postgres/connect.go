package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// patience is how long the database may be away.
	patience = 3 * time.Minute
	// tryLimit ends a try on a connection that has gone silent.
	tryLimit       = time.Minute
	connectLimit   = 10 * time.Second
	connectionsMax = 6
)

var errClosed = errors.New("the checkpoint is closed")

// indexPlans keeps plans that were made while the tables were tiny from reading whole tables once they have grown.
var indexPlans = map[string]string{
	"enable_seqscan": "off", "enable_bitmapscan": "off", "enable_hashjoin": "off", "enable_mergejoin": "off",
	"jit": "off", "plan_cache_mode": "force_generic_plan",
}

func (s *Queue) connect(ctx context.Context, url string) error {
	config, err := pgxpool.ParseConfig(url)
	// The parser's error quotes the URL, and an unescaped password can spill into the names that later errors quote.
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return errors.New("the PostgreSQL URL is not valid: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"check its parameters, and percent-encode the password or put it in PGPASSWORD")
	}
	config.MaxConns = connectionsMax
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectLimit)
	maps.Copy(conn.RuntimeParams, indexPlans)
	conn.RuntimeParams["application_name"] = s.name
	conn.RuntimeParams["default_transaction_isolation"] = "read committed"
	// A process that freezes with the crawl's row locked must not stop the others for long.
	conn.RuntimeParams["idle_in_transaction_session_timeout"] = fmt.Sprint((s.lease / 2).Milliseconds())
	if s.pool, err = pgxpool.NewWithConfig(s.life, config); err != nil {
		return err
	}
	// A server that says it is starting is worth waiting for. Any other failure is likely a mistake in the URL.
	if err = s.pool.Ping(ctx); err != nil && sqlState(err) != "57P03" {
		return fmt.Errorf("can't connect to PostgreSQL: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// isPassing reports whether the same call may work later.
func isPassing(err error) bool {
	switch state := sqlState(err); state {
	case "":
	case "57P01", "57P02", "57P03", "57P05", // shut down, crashed, starting, idle for too long
		"25P03", "25006", "53300", "40001", "40P01": // frozen, not yet promoted, too many clients, lost a conflict
		return true
	default:
		return strings.HasPrefix(state, "08")
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// retry calls try until the database answers. A try that failed may have taken effect all the same.
func (s *Queue) retry(ctx context.Context, try func(context.Context) error) error {
	var since time.Time
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		limited, cancel := context.WithTimeout(ctx, tryLimit)
		err := try(limited)
		cancel()
		switch {
		case err == nil:
			if s.outage.Swap(false) {
				s.log.Info("the database is back")
			}
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !isPassing(err):
			return err
		case since.IsZero():
			since = time.Now()
		case time.Since(since) > patience, s.leaving.Load() && time.Since(since) > closeLimit/2:
			return fmt.Errorf("the database does not answer: %w", err)
		case time.Since(since) > time.Second && !s.outage.Swap(true):
			s.log.Warn("the database does not answer, so the crawl waits for it")
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.life.Done():
			return errClosed
		}
	}
}

// A change is a transaction that has the crawl's row locked.
type change struct {
	conn *pgxpool.Conn
	// writes are sent with the COMMIT, so that the lock is held for few round trips.
	writes pgx.Batch
	// refill has the hosts that may be short of jobs, each with the delay for its new ones.
	refill map[string]time.Duration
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
	return s.retry(ctx, func(ctx context.Context) error {
		conn, err := s.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		// The pool closes a connection that is still in a transaction, which rolls it back.
		defer conn.Release()
		c := &change{conn: conn, refill: map[string]time.Duration{}}
		var reads pgx.Batch
		reads.Queue("BEGIN")
		reads.Queue("SELECT max_depth, max_pages, done, failed, queued, in_hand, last_entry FROM yoink.crawl FOR UPDATE").QueryRow(func(row pgx.Row) error {
			return row.Scan(&c.maxDepth, &c.maxPages, &c.done, &c.failed, &c.queued, &c.inHand, &c.lastEntry)
		})
		read(&reads)
		if err := conn.SendBatch(ctx, &reads).Close(); err != nil {
			return err
		}
		if err := write(ctx, c); err != nil {
			return err
		}
		c.makeJobs()
		c.writes.Queue("UPDATE yoink.crawl SET done = $1, failed = $2, queued = $3, in_hand = $4, last_entry = $5", c.done, c.failed, c.queued, c.inHand, c.lastEntry)
		c.writes.Queue("COMMIT")
		return conn.SendBatch(ctx, &c.writes).Close()
	})
}

// eachRow scans every row into the same variables, and calls use after each.
func eachRow(use func(), into ...any) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, into, func() error { use(); return nil })
		return err
	}
}
