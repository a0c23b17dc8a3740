// Package crawljob does the work of the crawl and worker commands.
package crawljob

import (
	"context"
	"fmt"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/routes"
	"github.com/yoink-browser/yoink/internal/app/summary"
	"github.com/yoink-browser/yoink/internal/app/target"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// Options describe a job.
type Options struct {
	// Crawl's starts, router, scope and logger are set from the other fields.
	Crawl   crawl.Options
	Targets []target.Target
	// Follow is for the pages that have no route. Its scope holds for the whole crawl.
	Follow job.Follow
	Routes map[string]job.Route
	// ScreenshotPath, if set, is where the start pages' screenshots go.
	ScreenshotPath string
	// Strict fails the run if any page failed or is incomplete.
	Strict bool
	// IsCapped is set if Crawl.MaxPages is not the user's wish, so that to reach it is a failure.
	IsCapped bool
	// ChangedOnly leaves out the records of pages that are the same as in Crawl.Since.
	ChangedOnly bool
	// MetricsAddr, if set, is where metrics are served.
	MetricsAddr string
}

// An Output lends a job its writer, and finishes the format afterwards.
type Output interface {
	WriteRecords(ctx context.Context, use func(output.RecordWriter) error) error
}

// A Job is a crawl, with its progress display and summary.
type Job struct {
	crawler                       *crawl.Crawler
	options                       crawl.Options
	plan                          *routes.Plan
	messages                      *console.Console
	monitor                       *monitor
	strict, changedOnly, isCapped bool
}

// New checks the options, and opens or resumes the checkpoint. It makes no request to a site.
func New(ctx context.Context, opts Options, messages *console.Console) (*Job, error) {
	setup, err := Prepare(opts, messages)
	if err != nil {
		return nil, err
	}
	crawler, err := crawl.New(ctx, setup.Options)
	if err != nil {
		setup.Close()
		return nil, err
	}
	return &Job{
		crawler: crawler, options: setup.Options, plan: setup.plan, messages: messages, monitor: setup.monitor,
		strict: opts.Strict, changedOnly: opts.ChangedOnly, isCapped: opts.IsCapped,
	}, nil
}

func addStarts(opts *crawl.Options, targets []target.Target) error {
	for _, t := range targets {
		switch {
		case t.Err != nil:
			return usage.Errorf("%s: %w", t.Name, t.Err)
		case t.Kind == target.URL:
			opts.StartURLs = append(opts.StartURLs, t.Name)
		case t.Kind == target.Folder && opts.Folder == "":
			opts.Folder = t.Name
		default:
			return usage.Errorf("%s: a crawl starts from URLs or one folder; extract reads saved pages, and --urls-from a list", t.Name)
		}
	}
	return nil
}

// Run crawls, writes the records and logs a summary.
func (j *Job) Run(ctx context.Context, out Output) error {
	defer j.monitor.watch(j.crawler)()
	progress := newProgress(j.crawler, j.options.MaxPages, j.messages)
	totals := newTotals(j, progress)
	err := out.WriteRecords(ctx, func(records output.RecordWriter) error {
		delivered := 0
		err := progress.showDuring(ctx, func() error {
			return j.crawler.Run(ctx, func(record *crawl.Record) error {
				totals.add(record)
				isMissed := record.Change == crawl.ChangeMissed
				if !j.changedOnly || record.Change != crawl.ChangeSame && !isMissed {
					if err := records.Write(flagnames.TranslateRecord(record)); err != nil {
						return err
					}
				}
				if !isMissed {
					delivered++
				}
				return nil
			})
		})
		return totals.judge(context.WithoutCancel(ctx), err, delivered)
	})
	return totals.report(context.WithoutCancel(ctx), err)
}

// CapError returns an error if a crawl has left pages queued at a limit that the user did not ask for.
func CapError(isCapped bool, limit, done, queued int) error {
	if !isCapped || done < limit || queued == 0 {
		return nil
	}
	return fmt.Errorf("stopped at the cap of %s, with %s still queued: --max-pages 0 lifts it",
		summary.Count(limit, "page"), summary.Count(queued, "page"))
}

// Close stops the browser and closes the checkpoint. It may be called twice.
func (j *Job) Close() error {
	defer j.monitor.close()
	return j.crawler.Close()
}
