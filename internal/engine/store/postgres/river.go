package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"
)

const (
	// pollInterval is how soon an idle process sees a new job. River's notifications would not do: they announce
	// no job whose scheduled time comes, and they need a session.
	pollInterval = 25 * time.Millisecond
	jobsPerCall  = 1000
)

// pageArgs are a River job's arguments.
type pageArgs struct {
	Token int64  `json:"token"`
	Host  string `json:"host"`
}

func (pageArgs) Kind() string { return "page" }

// newJobsClient returns a client that works on no queue.
func (s *Queue) newJobsClient() (*river.Client[pgx.Tx], error) {
	// A job for later would wait for River's scheduler, which runs every five seconds. An available one is fetched at its time.
	available := river.HookInsertBeginFunc(func(_ context.Context, job *rivertype.JobInsertParams) error {
		job.State = rivertype.JobStateAvailable
		return nil
	})
	return river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		Schema: s.riverSchema(), Hooks: []rivertype.Hook{available}, Logger: slog.New(slog.DiscardHandler),
		// The cooldown spaces the notifications of inserts, to which nobody listens.
		FetchCooldown: time.Hour, FetchPollInterval: time.Hour,
	})
}

// fetched returns the tokens of the jobs that some process has fetched and not settled, and that meet a condition.
func (s *Queue) fetched(ctx context.Context, condition func(*rivertype.JobRow) bool) (tokens []int64, err error) {
	for params := river.NewJobListParams().Queues(s.queue).States(rivertype.JobStateRunning).First(jobsPerCall); ; {
		list, err := s.jobs.JobList(ctx, params)
		if err != nil {
			return nil, err
		}
		for _, job := range list.Jobs {
			var args pageArgs
			if condition(job) && json.Unmarshal(job.EncodedArgs, &args) == nil {
				tokens = append(tokens, args.Token)
			}
		}
		if len(list.Jobs) < jobsPerCall {
			return tokens, nil
		}
		params = params.After(list.LastCursor)
	}
}

// sweep deletes the crawl's finished jobs, and those that are running with no offer left, as a dead worker's are.
// River's API can't delete a running job.
func (s *Queue) sweep(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, s.sql(`DELETE FROM yoink.river_job WHERE id = ANY(ARRAY(
		SELECT id FROM yoink.river_job WHERE queue = $1 AND (state IN ('completed', 'cancelled', 'discarded')
			OR state = 'running' AND attempted_at < now() - $2::interval
			AND NOT EXISTS (SELECT FROM yoink.offers WHERE token = (args->>'token')::bigint))
		FOR UPDATE SKIP LOCKED))`), s.queue, s.lease)
	return err
}

// riverNames matches the schemas that River's client can be given. It finds any other by the search path.
var riverNames = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

func (s *Queue) riverSchema() string {
	if riverNames.MatchString(s.schema) {
		return s.schema
	}
	return ""
}

// checkSearchPath makes sure that River finds its tables in our schema, and not those of another program.
func (s *Queue) checkSearchPath(ctx context.Context) error {
	if s.riverSchema() != "" || s.isDirect {
		return nil
	}
	var isFirst bool
	if err := s.queryRow(ctx, "SELECT current_schema() IS NOT DISTINCT FROM $1", []any{s.schema}, &isFirst); err != nil || isFirst {
		return err
	}
	return fmt.Errorf("behind a pooler, the schema %s must exist and be the role's default: run ALTER ROLE … SET search_path = %[1]s",
		pgx.Identifier{s.schema}.Sanitize())
}

// An offer is a job that River has given to this process, and that is not yet a task.
type offer struct {
	token int64
	host  string
	at    time.Time
	// notBefore is the host's turn, if that is worth waiting for.
	notBefore time.Time
	// settled is closed when River may fetch another job in its place.
	settled chan struct{}
}

// work is River's callback. A job is complete once its offer is leased or gone, so tasks in hand take none of River's
// fixed number of places. A job that River delivers twice finds nothing to take the second time.
func (s *Queue) work(_ context.Context, job *river.Job[pageArgs]) error {
	o := &offer{token: job.Args.Token, host: job.Args.Host, at: time.Now(), settled: make(chan struct{})}
	select {
	case s.offers <- o:
		s.changed.Send()
	case <-s.life.Done():
	}
	select {
	case <-o.settled:
		return nil
	case <-s.life.Done():
		return river.JobSnooze(0)
	}
}

// join makes the process a worker, at its first Claim.
func (s *Queue) join(ctx context.Context) error {
	context.AfterFunc(ctx, func() { s.leaving.Store(true) })
	if err := s.prepare(ctx); err != nil {
		return err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.work))
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		ID: s.name, Schema: s.riverSchema(), Workers: workers,
		Queues:   map[string]river.QueueConfig{s.queue: {MaxWorkers: s.prefetch}},
		PollOnly: true, FetchPollInterval: pollInterval, FetchCooldown: 2 * time.Millisecond,
		// River's leader cleans up every queue of the schema, also those of other programs. sweep does that for ours alone.
		LeaderElectionDisabled: true,
		// River would report an outage at every poll. retry reports it once.
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	if err := s.retry(ctx, s.heartbeat); err != nil {
		return err
	}
	if err := s.retry(ctx, func(context.Context) error { return client.Start(s.life) }); err != nil {
		return err
	}
	s.river = client
	s.background.Go(func() { s.every(s.lease/8, s.heartbeat) })
	s.background.Go(func() { s.every(s.lease/8, s.rescue) })
	s.background.Go(func() { s.every(s.lease/8, s.sweep) })
	s.background.Go(s.commitGroups)
	return nil
}
