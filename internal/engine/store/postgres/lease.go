package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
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
	jobs := slices.Collect(maps.Keys(s.inHand))
	s.mu.Unlock()
	var batch pgx.Batch
	batch.Queue("INSERT INTO yoink.workers VALUES ($1, $2, now()) ON CONFLICT (name) DO UPDATE SET seen_at = now()", s.name, s.prefetch)
	batch.Queue(`UPDATE yoink.river_job SET attempted_at = now()
		WHERE id = ANY(ARRAY(SELECT id FROM yoink.river_job WHERE id = ANY($1) FOR UPDATE SKIP LOCKED))`, jobs)
	return s.pool.SendBatch(ctx, &batch).Close()
}

const (
	// handedOut has the states of a job that River has fetched. It completes one only if its process left without settling it.
	handedOut = "state IN ('running', 'pending', 'completed', 'retryable', 'discarded', 'cancelled')"
	// settledIn is false for one lease after a restart, during which nobody could renew theirs.
	settledIn = "pg_postmaster_start_time() < now() - $1::interval"
	expired   = "attempted_at < now() - $1::interval AND " + settledIn
)

// rescue takes back the jobs whose leases have ended.
func (s *Queue) rescue(ctx context.Context) error {
	// A process that froze in the middle of sending a statement escapes the server's own timeout, and keeps its locks.
	_, err := s.pool.Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE usename = current_user AND xact_start < now() - $1::interval
		AND application_name IN (SELECT name FROM yoink.workers WHERE seen_at < now() - $1::interval)`, s.lease)
	if err != nil {
		return err
	}
	// Dead workers' rows stay for a while, for the statement above.
	if _, err := s.pool.Exec(ctx, `DELETE FROM yoink.workers WHERE name IN
		(SELECT name FROM yoink.workers WHERE seen_at < now() - 3 * $1::interval FOR UPDATE SKIP LOCKED)`, s.lease); err != nil {
		return err
	}
	var needed bool
	if err := s.pool.QueryRow(ctx, "SELECT EXISTS (SELECT FROM yoink.river_job WHERE "+handedOut+" AND "+expired+")", s.lease).Scan(&needed); err != nil || !needed {
		return err
	}
	return s.takeBack(ctx, expired, s.lease)
}

// takeBack withdraws the fetched jobs that meet a condition.
func (s *Queue) takeBack(ctx context.Context, condition string, argument any) error {
	var jobs []int64
	var hosts []string
	var parked int
	return s.change(ctx, func(reads *pgx.Batch) {
		reads.Queue("SELECT array_agg(id), array_agg(DISTINCT args->>'host'), count(*) FILTER (WHERE state = 'pending') FROM yoink.river_job WHERE "+handedOut+" AND "+condition, argument).
			QueryRow(func(row pgx.Row) error { return row.Scan(&jobs, &hosts, &parked) })
	}, func(_ context.Context, c *change) error {
		c.inHand -= parked
		c.withdraw(jobs)
		for _, host := range hosts {
			c.touch(host, 0)
		}
		return nil
	})
}

// leave gives back this process's jobs, once River fetches no more.
func (s *Queue) leave() {
	select {
	case <-s.river.Stopped():
	case <-time.After(closeLimit):
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*closeLimit)
	defer cancel()
	err := s.takeBack(ctx, "$1 = ANY(attempted_by)", s.name)
	if err == nil {
		_, err = s.pool.Exec(ctx, "DELETE FROM yoink.workers WHERE name = $1", s.name)
	}
	if err != nil {
		s.log.Debug("giving back tasks", "error", err)
	}
}
