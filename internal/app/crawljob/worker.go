package crawljob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/results"
	"github.com/yoink-browser/yoink/internal/app/routes"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/engine/store/postgres"
)

const beginPollInterval = 250 * time.Millisecond

// WorkerOptions describe a worker.
type WorkerOptions struct {
	// Crawl has the worker's own options. With a Name, it serves that crawl alone.
	Crawl crawl.Options
	// Stay keeps the worker waiting for further crawls when none has work left.
	Stay        bool
	MetricsAddr string
}

type worker struct {
	WorkerOptions
	messages *console.Console
	monitor  *monitor
	// deadline is zero without a MaxTime.
	deadline time.Time
	// served has the run of each crawl that this worker has seen to its end.
	served map[string]string
}

// Work loads pages for the database's crawls, one after another, until none has work left.
func Work(ctx context.Context, opts WorkerOptions, messages *console.Console) (err error) {
	if !results.IsDatabaseURL(opts.Crawl.Checkpoint) {
		return usage.Errorf("a worker needs --checkpoint postgres://…, as crawl was given")
	}
	if name := opts.Crawl.Name; name != "" && !postgres.ValidName.MatchString(name) {
		return usage.Errorf("--name %.60q can't be a crawl's name: give the one that crawl was given", name)
	}
	w := &worker{WorkerOptions: opts, messages: messages, served: map[string]string{}}
	if w.Crawl.Logger = messages.Log; opts.Crawl.MaxTime > 0 {
		w.deadline = time.Now().Add(opts.Crawl.MaxTime)
	}
	if w.monitor, err = startMonitor(opts.MetricsAddr, &w.Crawl, messages.Log); err != nil {
		return err
	}
	defer w.monitor.close()
	database, err := postgres.Open(ctx, opts.Crawl.Checkpoint, postgres.Options{Logger: messages.Log})
	if err != nil {
		return err
	}
	defer database.Close()
	defer w.monitor.watch(watchedDatabase{database})()
	return w.serveAll(ctx, database)
}

func (w *worker) serveAll(ctx context.Context, database *postgres.Queue) error {
	// A crawl that went wrong does not keep the worker from the next.
	var failures error
	for waiting := false; w.deadline.IsZero() || time.Now().Before(w.deadline); {
		crawls, err := database.Crawls(ctx)
		if err != nil {
			return err
		}
		crawls = slices.DeleteFunc(crawls, func(c postgres.Crawl) bool { return !w.mayServe(c.Name) })
		if i := slices.IndexFunc(crawls, func(c postgres.Crawl) bool { return c.HasWork && w.served[c.Name] != c.Run }); i >= 0 {
			w.served[crawls[i].Name], waiting = crawls[i].Run, false
			switch err := w.serve(ctx, crawls[i].Name); {
			case err == nil:
			case !usage.Is(err) && !errors.Is(err, crawl.ErrGaveUp) && !errors.Is(err, crawl.ErrLoginLost):
				return err
			case w.Stay:
				w.messages.Log.Error(err.Error())
			default:
				failures = errors.Join(failures, err)
			}
			continue
		}
		if len(crawls) > 0 && !w.Stay {
			if len(w.served) == 0 {
				w.messages.Log.Info("the crawl has ended. With --stay, a worker waits for the next")
			}
			return failures
		}
		if !waiting {
			w.messages.Log.Info(w.waitingMessage())
			waiting = true
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(beginPollInterval):
		}
	}
	w.messages.Log.Info(fmt.Sprintf("stopped at --max-time %v", w.Crawl.MaxTime))
	return failures
}

func (w *worker) hasHeaders() bool { return len(w.Crawl.Load.Browser.Identity.Headers) > 0 }

// mayServe keeps a worker with headers to one crawl, since they go to the start hosts of each crawl that it serves.
func (w *worker) mayServe(name string) bool {
	return name == w.Crawl.Name || w.Crawl.Name == "" && !w.hasHeaders()
}

func (w *worker) waitingMessage() string {
	switch {
	case w.Crawl.Name != "":
		return "waiting for " + crawlCalled(w.Crawl.Name) + " to begin in the database"
	case w.hasHeaders():
		return "waiting for a crawl to begin in the database. With --header, a worker joins a named crawl only if it is given that --name"
	}
	return "waiting for a crawl to begin in the database"
}

func crawlCalled(name string) string {
	if name == "" {
		return "the crawl"
	}
	return "the crawl " + name
}

// serve works on one crawl until it ends, or the worker's time does.
func (w *worker) serve(ctx context.Context, name string) error {
	opts := w.Crawl
	opts.Name = name
	plan, err := w.restorePlan(ctx, name)
	if err != nil {
		return err
	}
	if plan.ApplyTo(&opts); !w.deadline.IsZero() {
		opts.MaxTime = max(time.Until(w.deadline), time.Nanosecond)
	}
	crawler, err := crawl.Join(ctx, opts)
	if err != nil {
		return err
	}
	defer crawler.Close()
	defer w.monitor.watch(crawler)()
	w.messages.Log.Info("joined " + crawlCalled(name))
	err = newProgress(crawler, 0, w.messages).showDuring(ctx, func() error { return crawler.Run(ctx, nil) })
	if err == nil && (w.deadline.IsZero() || time.Now().Before(w.deadline)) {
		w.messages.Log.Info(crawlCalled(name) + " has ended")
	}
	return cmp.Or(err, crawler.Close())
}

func (w *worker) restorePlan(ctx context.Context, name string) (*routes.Plan, error) {
	checkpoint, err := crawl.OpenCheckpoint(ctx, w.Crawl.Checkpoint, name)
	if err != nil {
		return nil, err
	}
	defer checkpoint.Close()
	return routes.Restore(checkpoint.Job(), w.messages)
}
