// Package checkjob does the work of the check command.
package checkjob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/crawljob"
	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/report"
	"github.com/yoink-browser/yoink/internal/app/summary"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/linkcheck"
)

// mostUnverifiedShown keeps a host that refuses every request from burying the summary.
const mostUnverifiedShown = 100

// mostUncheckedShown is lower, since a signed-in site has such links on every page.
const mostUncheckedShown = 20

// Options describe a check.
type Options struct {
	crawljob.Options
	NoExternal bool
}

// Check crawls with a progress display, and returns the report as the command shows it. It may return both a report and an error.
func Check(ctx context.Context, opts Options, messages *console.Console) (*linkcheck.Report, error) {
	setup, err := crawljob.Prepare(opts.Options, messages)
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	checker, err := linkcheck.New(ctx, linkcheck.Options{Crawl: setup.Options, NoExternal: opts.NoExternal})
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	var found *linkcheck.Report
	var startWorked bool
	var incomplete int
	err = setup.Watch(ctx, checker.Crawler(), func() (err error) {
		found, err = checker.Run(ctx, func(record *crawl.Record) error {
			startWorked = startWorked || record.Depth == 0 && record.Error == ""
			if record.Incomplete {
				incomplete++
			}
			return nil
		})
		return err
	})
	if found == nil {
		return nil, err
	}
	// An empty report would say that nothing is broken.
	if found.Pages == 0 {
		return nil, cmp.Or(err, fmt.Errorf("no page was done within --max-time %v", opts.Crawl.MaxTime))
	}
	if counts, err := checker.Crawler().Counts(ctx); err == nil {
		summary.LogTraps(messages.Log, counts.Traps)
	}
	err = cmp.Or(err, crawljob.CapError(opts.IsCapped, opts.Crawl.MaxPages, found.Pages, found.Queued))
	for _, list := range [][]linkcheck.Problem{found.Problems, found.Unverified, found.Unchecked} {
		for i := range list {
			list[i].Detail = flagnames.Translate(list[i].Detail)
		}
	}
	if err == nil && !startWorked {
		err = errors.New("no start URL could be crawled")
	} else if err == nil && opts.Strict && incomplete+len(found.Unverified) > 0 {
		err = fmt.Errorf("%w: %s unverified, and %s incomplete", errStrict,
			summary.Count(len(found.Unverified), "link"), summary.Count(incomplete, "page"))
	}
	return found, cmp.Or(err, checker.Close())
}

var errStrict = errors.New("--strict")

// Run checks, writes the problems and logs a summary. html may be nil. It returns console.ErrReported if there is a problem.
func Run(ctx context.Context, opts Options, out, html *destination.Destination, messages *console.Console) error {
	start := time.Now()
	found, err := Check(ctx, opts, messages)
	if found == nil {
		return err
	}
	// What was found is still written after a signal.
	ctx = context.WithoutCancel(ctx)
	// A check that broke off, or could not start, has found too little to replace the last report.
	ending := err
	if err != nil {
		ending = &output.EarlyStop{Err: err}
	}
	if errors.Is(err, errStrict) {
		ending = nil
	}
	err = cmp.Or(out.Write(ctx, func(w io.Writer) error { return cmp.Or(output.WriteProblems(w, out.Format(), found), ending) }), err)
	if html != nil {
		err = cmp.Or(html.Write(ctx, func(w io.Writer) error { return cmp.Or(report.WriteCheckHTML(w, found), ending) }), err)
	}
	logSummary(messages.Log, found, time.Since(start))
	if err == nil && len(found.Problems) > 0 {
		return console.ErrReported
	}
	return err
}

func logSummary(log *slog.Logger, found *linkcheck.Report, elapsed time.Duration) {
	for _, link := range found.Unverified[:min(len(found.Unverified), mostUnverifiedShown)] {
		log.Warn("unverified: "+link.Detail, "url", weburl.Mask(link.URL))
	}
	if more := len(found.Unverified) - mostUnverifiedShown; more > 0 {
		log.Warn(fmt.Sprintf("%d more are unverified: --html and -f junit list them all", more))
	}
	for _, link := range found.Unchecked[:min(len(found.Unchecked), mostUncheckedShown)] {
		log.Info("unchecked: "+link.Detail, "url", weburl.Mask(link.URL))
	}
	if more := len(found.Unchecked) - mostUncheckedShown; more > 0 {
		log.Info(fmt.Sprintf("%d more are unchecked: --html and -f junit list them all", more))
	}
	if found.Queued > 0 {
		log.Warn(fmt.Sprintf("stopped with %s still queued, whose links were not checked", summary.Count(found.Queued, "page")))
	}
	kinds := map[string]int{}
	for _, problem := range found.Problems {
		kinds[string(problem.Kind)]++
	}
	message := fmt.Sprintf("%s and %s in %s: ", summary.Count(found.Pages, "page"), summary.Count(found.Links, "link"), summary.Duration(elapsed))
	if message += summary.Count(len(found.Problems), "problem"); len(kinds) > 0 {
		message += " (" + summary.Tally(kinds) + ")"
	}
	if len(found.Unverified) > 0 {
		message += fmt.Sprintf(", %d unverified", len(found.Unverified))
	}
	if len(found.Unchecked) > 0 {
		message += fmt.Sprintf(", %d unchecked", len(found.Unchecked))
	}
	log.Info(message, "pages", found.Pages, "links", found.Links, "problems", kinds, "unverified", len(found.Unverified),
		"unchecked", len(found.Unchecked), "seconds", elapsed.Seconds())
}
