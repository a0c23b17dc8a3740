// Package postgres is the queue of a crawl on many machines. River hands out the jobs, and tables beside
// River's hold what a crawl must not forget.
//
// Each host's nearest entries have an offer, which is a row of ours and a River job that carries its token. An offer
// serves for one attempt and is then deleted, so its token is the proof that an attempt is the current one. Every change
// first locks the one row of yoink.crawl: that makes limits exact, puts
// records in commit order, and rules out deadlocks. Changes are grouped to pay for it.
//
// Nothing depends on a session, so a pooler such as PgBouncer can stand before the server.
package postgres

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

const (
	defaultLease = 20 * time.Second
	// closeLimit bounds each step of Close. What is not given back by then comes back when its lease ends.
	closeLimit = time.Second
)

// Options are one process's own.
type Options struct {
	// Name tells the crawl from others in the database. It may be empty.
	Name string
	// Concurrency is how many tasks the process loads at once.
	Concurrency int
	Logger      *slog.Logger

	lease time.Duration
}

// A Queue is one process's connection to a crawl.
type Queue struct {
	pool *pgxpool.Pool
	// isDirect is false behind a pooler.
	isDirect bool
	log      *slog.Logger
	tables
	// name is the process's, in River, in yoink.workers and in pg_stat_activity.
	name  string
	lease time.Duration
	// prefetch is how many jobs River may have on offer to this process.
	prefetch int

	// life ends at Close, and background counts the goroutines that end with it.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
	closeOnce  sync.Once

	// sawCrawl is set once this process knows that a crawl has begun.
	sawCrawl atomic.Bool
	// leaving is set once the run is interrupted. Then nobody wants to wait for a lost database.
	leaving atomic.Bool
	// outage is set while the database does not answer.
	outage atomic.Bool

	// changing bounds the connections that wait for the crawl's row, so that some are left to renew leases.
	changing chan struct{}
	// prepared is set once the tables are known to be of this version.
	prepared bool

	// jobs inserts and lists jobs. river works on them, once the process has joined.
	jobs, river *river.Client[pgx.Tx]
	offers      chan *offer
	endings     chan *ending
	changed     store.Signal
	claimer

	mu sync.Mutex
	// inHand has the tokens of claimed tasks.
	inHand map[int64]bool
}

// Open connects to the database at url. It writes nothing.
func Open(ctx context.Context, url string, opts Options) (*Queue, error) {
	s := &Queue{
		log:      cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		name:     "yoink-" + rand.Text(),
		lease:    cmp.Or(opts.lease, defaultLease),
		prefetch: min(max(opts.Concurrency, 4), 256),
		endings:  make(chan *ending),
		changed:  make(store.Signal, 1),
		inHand:   map[int64]bool{},
	}
	s.offers = make(chan *offer, s.prefetch)
	s.life, s.end = context.WithCancel(context.WithoutCancel(ctx))
	err := s.open(ctx, url, opts.Name)
	if err != nil {
		_ = s.Close() // it never fails
		return nil, err
	}
	return s, nil
}

func (s *Queue) open(ctx context.Context, url, name string) error {
	schema, err := s.connect(ctx, url)
	if err != nil {
		return err
	}
	if schema == "" {
		if err := s.queryRow(ctx, chooseSchema, nil, &schema); err != nil {
			return err
		}
	}
	s.tables = newTables(schema, name)
	if err := s.checkSearchPath(ctx); err != nil {
		return err
	}
	if s.jobs, err = s.newJobsClient(); err != nil {
		return err
	}
	return s.retry(ctx, func(ctx context.Context) error {
		_, err := s.version(ctx)
		return err
	})
}

// Close gives back what the process holds.
func (s *Queue) Close() error {
	s.closeOnce.Do(func() {
		s.end()
		s.background.Wait()
		if s.river != nil {
			s.leave()
		}
		if s.pool != nil {
			// Closing waits for every connection, which a silent server can drag out.
			closed := make(chan struct{})
			go func() { s.pool.Close(); close(closed) }()
			select {
			case <-closed:
			case <-time.After(closeLimit):
			}
		}
	})
	return nil
}
