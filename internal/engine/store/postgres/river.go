package postgres

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// pollInterval is how soon an idle process sees a new job. River's notifications would not do: they announce
// no job whose scheduled time comes.
const pollInterval = 25 * time.Millisecond

// pageArgs are a River job's arguments.
type pageArgs struct {
	Entry int64  `json:"entry"`
	Host  string `json:"host"`
}

func (pageArgs) Kind() string { return "page" }

// An offer is a job that River has given to this process, and that is not yet a task.
type offer struct {
	job  int64
	host string
	at   time.Time
	// notBefore is the host's turn, if that is worth waiting for.
	notBefore time.Time
	// settled is closed when River may fetch another job in its place.
	settled chan struct{}
}

// work is River's callback. By the time it returns, the job is parked or deleted, so River's own completion,
// which touches running jobs only, changes nothing. Tasks in hand thus take none of River's fixed number of places.
func (s *Queue) work(_ context.Context, job *river.Job[pageArgs]) error {
	o := &offer{job: job.ID, host: job.Args.Host, at: time.Now(), settled: make(chan struct{})}
	select {
	case s.offers <- o:
		s.changed.Send()
	case <-s.life.Done():
	}
	select {
	case <-o.settled:
	case <-s.life.Done():
	}
	return nil
}

// join makes the process a worker, at its first Claim.
func (s *Queue) join(ctx context.Context) error {
	context.AfterFunc(ctx, func() { s.leaving.Store(true) })
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.work))
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		ID: s.name, Schema: schemaName, Workers: workers,
		Queues:   map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: s.prefetch}},
		PollOnly: true, FetchPollInterval: pollInterval, FetchCooldown: 2 * time.Millisecond,
		JobTimeout: -1,
		// River's leader rescues jobs by their age, which can't tell a slow page from a dead worker. lease.go does it.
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
	s.background.Go(s.commitGroups)
	return nil
}
