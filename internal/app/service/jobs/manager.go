// Package jobs runs the service's crawls and batches. Each is a folder with its request and a checkpoint, so it outlives the process.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

const (
	mostRunning, mostUnfinished = 4, 100
	sweepInterval               = time.Minute
)

// Options configure a Manager.
type Options struct {
	Dir string
	// Keep is how long a job is kept after its end.
	Keep time.Duration
	// Crawl has what all jobs share, and the most pages and concurrency that one may have.
	Crawl crawl.Options
	// Watch is called with each running crawl.
	Watch func(*crawl.Crawler) (stop func())
	// Transport posts to webhooks.
	Transport http.RoundTripper
	Log       *slog.Logger
}

// A Manager has the jobs of one folder. It is safe for concurrent use.
type Manager struct {
	options Options
	lock    *flock.Flock
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup
	turns   chan struct{}

	mu   sync.Mutex
	jobs map[string]*Job
}

// Open takes the folder for this process, and goes on with the jobs in it.
func Open(opts Options) (*Manager, error) {
	m := &Manager{options: opts, lock: flock.New(filepath.Join(opts.Dir, "lock")), turns: make(chan struct{}, mostRunning), jobs: map[string]*Job{}}
	if err := os.MkdirAll(opts.Dir, 0o700); err != nil {
		return nil, err
	}
	if locked, err := m.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another service is using %s", opts.Dir)
	}
	entries, err := os.ReadDir(opts.Dir)
	if err != nil {
		return nil, errors.Join(err, m.lock.Close())
	}
	m.life, m.end = context.WithCancel(context.Background())
	for _, entry := range entries {
		if !entry.IsDir() || uuid.Validate(entry.Name()) != nil {
			continue
		}
		j := m.newJob(entry.Name())
		if err := j.load(); err != nil {
			opts.Log.Warn("skipping a job: "+err.Error(), "folder", j.dir)
			continue
		}
		m.jobs[j.ID] = j
	}
	for _, j := range m.unfinished() {
		m.launch(j)
	}
	for _, j := range m.jobs {
		m.startDelivery(j)
	}
	m.working.Go(m.sweep)
	return m, nil
}

func (m *Manager) newJob(id string) *Job {
	return &Job{ID: id, dir: filepath.Join(m.options.Dir, id), keep: m.options.Keep, stop: func() {}}
}

// Start checks the request, and returns once its job is on disk.
func (m *Manager) Start(ctx context.Context, request Request) (*Job, error) {
	j := m.newJob(uuid.NewString())
	j.state = state{Version: fileVersion, Request: request, Status: Scraping, Created: time.Now(), Delivery: delivery{Webhook: request.Webhook()}}
	// One at a time, so that a burst can't pass the limit.
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.unfinished()) >= mostUnfinished || m.life.Err() != nil {
		return nil, problem.Busy("jobs")
	}
	if err := m.create(ctx, j); err != nil {
		_ = os.RemoveAll(j.dir) // err says more
		return nil, err
	}
	m.jobs[j.ID] = j
	m.launch(j)
	m.startDelivery(j)
	return j, nil
}

func (m *Manager) create(ctx context.Context, j *Job) error {
	opts, err := j.options(ctx, m.options.Crawl)
	if err != nil {
		return err
	}
	if err := os.Mkdir(j.dir, 0o700); err != nil {
		return err
	}
	crawler, err := crawl.New(ctx, opts)
	if err != nil {
		return err
	}
	j.state.MaxPages = opts.MaxPages
	return errors.Join(crawler.Close(), j.save())
}

// Find returns a job that has not expired.
func (m *Manager) Find(id string) (*Job, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if j := m.jobs[id]; j != nil && time.Now().Before(j.expiry()) {
		return j, nil
	}
	return nil, problem.New(http.StatusNotFound, "JOB_NOT_FOUND", "there is no such job: a job expires %v after its end", m.options.Keep)
}

// unfinished has the oldest first. The caller holds m.mu.
func (m *Manager) unfinished() []*Job {
	jobs := slices.DeleteFunc(slices.Collect(maps.Values(m.jobs)), func(j *Job) bool { return j.snapshot().Status != Scraping })
	slices.SortFunc(jobs, func(a, b *Job) int { return a.snapshot().Created.Compare(b.snapshot().Created) })
	return jobs
}

// Unfinished returns the jobs that are running or waiting.
func (m *Manager) Unfinished() []*Job {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.unfinished()
}

func (j *Job) expiry() time.Time {
	if s := j.snapshot(); s.Status != Scraping {
		return s.Ended.Add(j.keep)
	}
	return time.Now().Add(j.keep + time.Second)
}

func (m *Manager) sweep() {
	ticker := time.NewTicker(min(sweepInterval, m.options.Keep))
	defer ticker.Stop()
	for {
		m.mu.Lock()
		jobs := slices.Collect(maps.Values(m.jobs))
		m.mu.Unlock()
		for _, j := range jobs {
			if time.Now().Before(j.expiry()) {
				continue
			}
			if err := os.RemoveAll(j.dir); err != nil {
				m.options.Log.Warn("removing an expired job: " + err.Error())
				continue
			}
			m.mu.Lock()
			delete(m.jobs, j.ID)
			m.mu.Unlock()
		}
		select {
		case <-ticker.C:
		case <-m.life.Done():
			return
		}
	}
}

// Close stops the jobs where they are, for the next Open to go on with.
func (m *Manager) Close() error {
	m.mu.Lock()
	m.end()
	m.mu.Unlock()
	m.working.Wait()
	return m.lock.Close()
}
