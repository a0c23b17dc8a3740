package crawljob

import (
	"context"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/routes"
)

// A Setup is a job's options in the library's form, for a command that runs the crawl in its own way.
type Setup struct {
	Options  crawl.Options
	plan     *routes.Plan
	monitor  *monitor
	messages *console.Console
}

// Prepare compiles the routes, and starts to serve any metrics.
func Prepare(opts Options, messages *console.Console) (*Setup, error) {
	o := opts.Crawl
	o.BaseURL, opts.Follow.BaseURL = opts.Follow.BaseURL, ""
	plan, err := routes.NewPlan(opts.Follow, opts.Routes, o.Load.Render, messages)
	if err != nil {
		return nil, err
	}
	plan.ApplyTo(&o)
	plan.ScreenshotPath, o.Load.Browser.Images, o.Logger = opts.ScreenshotPath, opts.ScreenshotPath != "", messages.Log
	if err := addStarts(&o, opts.Targets); err != nil {
		return nil, err
	}
	monitor, err := startMonitor(opts.MetricsAddr, &o, messages.Log)
	if err != nil {
		return nil, err
	}
	return &Setup{o, plan, monitor, messages}, nil
}

// Watch shows a crawler's progress, and serves its metrics, while run runs.
func (s *Setup) Watch(ctx context.Context, crawler *crawl.Crawler, run func() error) error {
	defer s.monitor.watch(crawler)()
	return newProgress(crawler, s.Options.MaxPages, s.messages).showDuring(ctx, run)
}

// Close stops serving metrics.
func (s *Setup) Close() { s.monitor.close() }
