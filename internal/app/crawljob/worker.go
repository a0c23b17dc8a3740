package crawljob

import (
	"context"
	"errors"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/results"
	"github.com/yoink-browser/yoink/internal/app/routes"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

const beginPollInterval = 250 * time.Millisecond

// Work loads pages for the crawl at opts.Checkpoint until that crawl ends.
func Work(ctx context.Context, opts crawl.Options, messages *console.Console) error {
	if !results.IsDatabaseURL(opts.Checkpoint) {
		return usage.Errorf("a worker needs --checkpoint postgres://…, as crawl was given")
	}
	stored, hasHandlers, err := awaitCrawl(ctx, opts.Checkpoint, messages)
	if err != nil {
		return err
	}
	if hasHandlers && !routes.IsStoredPlan(stored) {
		return usage.Errorf("a Go program began this crawl, and a command-line worker does not have its handlers: join it from that program, with crawl.Join")
	}
	plan, err := routes.Restore(stored, messages)
	if err != nil {
		return err
	}
	plan.ApplyTo(&opts)
	opts.Logger = messages.Log
	crawler, err := crawl.Join(ctx, opts)
	if err != nil {
		return err
	}
	defer crawler.Close()
	messages.Log.Info("joined the crawl")
	if err := newProgress(crawler, 0, messages).showDuring(ctx, func() error { return crawler.Run(ctx, nil) }); err != nil {
		return err
	}
	messages.Log.Info("the crawl has ended")
	return nil
}

// awaitCrawl returns the crawl's stored plan. Workers are often started first.
func awaitCrawl(ctx context.Context, url string, messages *console.Console) (stored map[string]string, hasHandlers bool, err error) {
	for waited := false; ; waited = true {
		checkpoint, err := crawl.OpenCheckpoint(ctx, url)
		if err == nil {
			return checkpoint.Job(), checkpoint.HasHandlers(), checkpoint.Close()
		}
		if !errors.Is(err, crawl.ErrNoCrawl) {
			return nil, false, err
		}
		if !waited {
			messages.Log.Info("waiting for a crawl to begin in the database")
		}
		select {
		case <-ctx.Done():
			return nil, false, context.Cause(ctx)
		case <-time.After(beginPollInterval):
		}
	}
}
