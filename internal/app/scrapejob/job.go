// Package scrapejob does the work of the scrape command: it writes a record for each target, in order.
package scrapejob

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/inorder"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/routes"
	"github.com/yoink-browser/yoink/internal/app/target"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/machine"
)

// Options describe a job.
type Options struct {
	// Scraper's starts, router and logger are set from the other fields.
	Scraper crawl.Options
	Targets []target.Target
	// Stdin is read for a target of that kind.
	Stdin  io.Reader
	Routes map[string]job.Route
	// Route is the targets' label.
	Route string
	// BaseURL is where saved pages and folders are published.
	BaseURL string
	// Strict fails the run for an incomplete page too.
	Strict bool
}

// An Output lends a job its writer, and finishes the format afterwards.
type Output interface {
	WriteRecords(ctx context.Context, use func(output.RecordWriter) error) error
}

// A Job makes the records of some targets.
type Job struct {
	options Options
	scraper *crawl.Scraper
	plan    *routes.Plan
	log     *slog.Logger
}

// New checks the options. It makes no request.
func New(ctx context.Context, opts Options, messages *console.Console) (*Job, error) {
	if _, routed := opts.Routes[opts.Route]; opts.Route != "" && !routed {
		return nil, usage.Errorf("--route %s names no route of the job file, which has: %s", opts.Route, cmp.Or(strings.Join(slices.Sorted(maps.Keys(opts.Routes)), ", "), "none"))
	}
	if err := (extract.Options{BaseURL: opts.BaseURL}).Validate(); err != nil {
		return nil, usage.Errorf("--base-url: %w", errors.Unwrap(err))
	}
	o := opts.Scraper
	plan, err := routes.NewPlan(job.Follow{}, opts.Routes, o.Load.Render, messages)
	if err != nil {
		return nil, err
	}
	plan.ApplyTo(&o)
	o.Logger = messages.Log
	for _, t := range opts.Targets {
		if t.Kind == target.URL && t.Err == nil {
			o.StartURLs = append(o.StartURLs, t.Name)
		}
	}
	scraper, err := crawl.NewScraper(ctx, o)
	if err != nil {
		return nil, err
	}
	return &Job{opts, scraper, plan, messages.Log}, nil
}

// A result is what one target gave. err ends the run.
type result struct {
	target target.Target
	record *crawl.Record
	err    error
}

// Run writes the records and logs a summary. It returns console.ErrReported if a target failed.
func (j *Job) Run(ctx context.Context, out Output) error {
	totals := newTotals(j)
	concurrency := cmp.Or(j.options.Scraper.Concurrency, machine.Concurrency())
	err := out.WriteRecords(ctx, func(records output.RecordWriter) error {
		err := inorder.Each(ctx, j.options.Targets, concurrency, j.read, func(r result) error {
			if r.err != nil {
				return r.err
			}
			totals.add(r.target, r.record)
			return records.Write(flagnames.TranslateRecord(r.record))
		})
		// The output must hear of this, so that it keeps the last run's pages.
		if err == nil && totals.failed == totals.pages {
			return &output.EarlyStop{Err: console.ErrReported}
		}
		return err
	})
	if err != nil {
		return err
	}
	return totals.report()
}

func (j *Job) read(ctx context.Context, t target.Target, _ int) result {
	r := result{target: t}
	request := &extract.Request{URL: j.options.BaseURL, Label: j.options.Route}
	switch t.Kind {
	case target.URL:
		request.URL = t.Name
		r.record, r.err = j.scraper.Scrape(ctx, request)
	case target.Folder:
		r.record, r.err = j.scraper.Folder(ctx, t.Name, request)
	case target.Stdin:
		request.URL = cmp.Or(request.URL, "-")
		r.record, r.err = j.scraper.Saved(ctx, j.options.Stdin, request, j.options.BaseURL)
	default:
		r.record, r.err = j.readFile(ctx, t, request)
	}
	return r
}

// readFile gives the record the file's own URL, which tells it from other files that have the same base URL.
func (j *Job) readFile(ctx context.Context, t target.Target, request *extract.Request) (*crawl.Record, error) {
	var content io.Reader
	if file, err := os.Open(t.Name); err != nil {
		content = failedReader{cmp.Or(t.Err, errors.Unwrap(err))}
	} else {
		defer file.Close()
		content = file
	}
	path, err := filepath.Abs(t.Name)
	if err != nil {
		return nil, err
	}
	request.URL = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	return j.scraper.Saved(ctx, content, request, j.options.BaseURL)
}

// A failedReader stands for a file that can't be opened, which so gets a record like any page that fails.
type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// Close stops the browser.
func (j *Job) Close() error { return j.scraper.Close() }
