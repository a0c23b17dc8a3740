package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivertype"
)

// every repeats a chore until Close. A failed turn is made up for by the next.
func (s *Queue) every(interval time.Duration, chore func(context.Context) error) {
	for {
		select {
		case <-s.life.Done():
			return
		case <-time.After(interval):
		}
		ctx, cancel := context.WithTimeout(s.life, s.lease)
		if err := chore(ctx); err != nil {
			s.log.Debug("keeping leases", "error", err)
		}
		cancel()
	}
}

// heartbeat renews the leases of the tasks in hand. It waits for no lock, so a stuck change can't cost a lease.
func (s *Queue) heartbeat(ctx context.Context) error {
	s.mu.Lock()
	tokens := slices.Collect(maps.Keys(s.inHand))
	s.mu.Unlock()
	var batch pgx.Batch
	batch.Queue("INSERT INTO yoink.workers VALUES ($1, $2, now()) ON CONFLICT (name) DO UPDATE SET seen_at = now()", s.name, s.prefetch)
	batch.Queue(`UPDATE yoink.offers SET renewed_at = now()
		WHERE token = ANY(ARRAY(SELECT token FROM yoink.offers WHERE token = ANY($1) FOR UPDATE SKIP LOCKED))`, tokens)
	return s.pool.SendBatch(ctx, s.batch(&batch)).Close()
}

// expired is false for one lease after a restart, during which nobody could renew theirs.
const expired = "renewed_at < now() - $1::interval AND pg_postmaster_start_time() < now() - $1::interval"

// rescue takes back the offers whose leases have ended, and those that a process fetched and never answered.
func (s *Queue) rescue(ctx context.Context) error {
	var now time.Time
	var anyExpired bool
	var batch pgx.Batch
	// A process that froze in the middle of sending a statement escapes the server's own timeout, and keeps its locks.
	batch.Queue(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE usename = current_user AND xact_start < now() - $1::interval
		AND application_name IN (SELECT name FROM yoink.workers WHERE seen_at < now() - $1::interval)`, s.lease)
	// Dead workers' rows stay for a while, for the statement above.
	batch.Queue(`DELETE FROM yoink.workers WHERE name IN
		(SELECT name FROM yoink.workers WHERE seen_at < now() - 3 * $1::interval FOR UPDATE SKIP LOCKED)`, s.lease)
	batch.Queue("SELECT now(), EXISTS (SELECT FROM yoink.offers WHERE "+expired+")", s.lease).
		QueryRow(func(row pgx.Row) error { return row.Scan(&now, &anyExpired) })
	if err := s.pool.SendBatch(ctx, s.batch(&batch)).Close(); err != nil {
		return err
	}
	unanswered, err := s.fetched(ctx, func(job *rivertype.JobRow) bool { return job.AttemptedAt != nil && now.Sub(*job.AttemptedAt) > s.lease })
	if err != nil || !anyExpired && len(unanswered) == 0 {
		return err
	}
	return s.takeBack(ctx, expired, s.lease, unanswered)
}

// takeBack withdraws the leased offers that meet a condition, and those among unanswered that have no lease.
func (s *Queue) takeBack(ctx context.Context, condition string, argument any, unanswered []int64) error {
	var tokens []int64
	var hosts []string
	var leased int
	return s.change(ctx, func(reads *pgx.Batch) {
		reads.Queue("SELECT array_agg(token), array_agg(DISTINCT host), count(holder) FROM yoink.offers WHERE "+condition+" OR holder IS NULL AND token = ANY($2)", argument, unanswered).
			QueryRow(func(row pgx.Row) error { return row.Scan(&tokens, &hosts, &leased) })
	}, func(_ context.Context, c *change) error {
		c.inHand -= leased
		c.withdraw(tokens)
		c.touchAll(hosts)
		return nil
	})
}

// leave gives back this process's offers, once River fetches no more.
func (s *Queue) leave() {
	select {
	case <-s.river.Stopped():
	case <-time.After(closeLimit):
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*closeLimit)
	defer cancel()
	unanswered, err := s.fetched(ctx, func(job *rivertype.JobRow) bool { return slices.Contains(job.AttemptedBy, s.name) })
	if err == nil {
		err = s.takeBack(ctx, "holder = $1", s.name, unanswered)
	}
	if err == nil {
		_, err = s.pool.Exec(ctx, s.sql("DELETE FROM yoink.workers WHERE name = $1"), s.name)
	}
	if err == nil {
		err = s.sweep(ctx)
	}
	if err != nil {
		s.log.Debug("giving back tasks", "error", err)
	}
}
