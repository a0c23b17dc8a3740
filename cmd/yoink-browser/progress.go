package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/yoink-browser/yoink/crawl"
)

const (
	barInterval, logInterval = 200 * time.Millisecond, 10 * time.Second
	// mostFailuresShown keeps a site with many broken links from burying the summary.
	mostFailuresShown = 20
)

// A crawlSummary shows a crawl's progress, and closes it.
type crawlSummary struct {
	linkWatch
	app     *app
	crawler *crawl.Crawler
	options crawl.Options
	start   time.Time
	// doneBefore counts the pages of earlier runs.
	doneBefore           int
	rendered             map[string]int
	failures, incomplete int
	startWorked, sawLink bool
	// following has the selectors of the links that start pages follow.
	following []string
}

func newCrawlSummary(a *app, crawler *crawl.Crawler, opts crawl.Options, plan *routePlan) *crawlSummary {
	return &crawlSummary{
		linkWatch: linkWatch{unmatched: plan.includes, keepFragments: opts.KeepFragments}, following: plan.startSelectors,
		app: a, crawler: crawler, options: opts, start: time.Now(), rendered: map[string]int{},
	}
}

func (s *crawlSummary) add(record *crawl.Record) {
	s.sawLink = s.sawLink || len(record.Links) > 0
	for _, link := range record.Links {
		s.see(link)
	}
	if record.Rendered != "" {
		s.rendered[record.Rendered]++
	}
	if record.Incomplete {
		s.incomplete++
	}
	switch {
	case record.Error == "":
		s.startWorked = s.startWorked || record.Depth == 0
	case record.Depth == 0:
		s.app.log.Error(record.Error, "url", record.URL)
	default:
		if s.failures++; s.failures <= mostFailuresShown {
			s.app.log.Warn(record.Error, "url", record.URL)
		} else if s.failures == mostFailuresShown+1 {
			s.app.log.Warn("more pages have failed: their records have an error, and stats lists them")
		}
	}
}

// watch shows progress while run runs: as a bar on a terminal, elsewhere as an occasional line.
func (s *crawlSummary) watch(ctx context.Context, run func() error) error {
	counts, err := s.crawler.Counts(ctx)
	if err != nil {
		return err
	}
	s.doneBefore = counts.Done
	show, interval := s.logProgress, logInterval
	if a := s.app; isTerminal(a.stderr) && !a.quiet && a.logFormat == "text" {
		show, interval = s.drawBar, barInterval
		defer s.removeBar()
	}
	ctx, cancel := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			// If the queue has a fault, the crawl reports it.
			if counts, err := s.crawler.Counts(ctx); err == nil {
				show(counts)
			}
		}
	})
	defer showing.Wait()
	defer cancel()
	return run()
}

func (s *crawlSummary) rate(counts crawl.Counts) float64 {
	return float64(counts.Done-s.doneBefore) / time.Since(s.start).Seconds()
}

func (s *crawlSummary) progress(counts crawl.Counts) string {
	return fmt.Sprintf("%d done, %d queued, %d failed, %.1f pages/s", counts.Done, counts.Queued, counts.Failed, s.rate(counts))
}

func (s *crawlSummary) logProgress(counts crawl.Counts) {
	s.app.log.Info(s.progress(counts), "done", counts.Done, "queued", counts.Queued, "failed", counts.Failed, "rate", s.rate(counts))
}

func (s *crawlSummary) drawBar(counts crawl.Counts) {
	c := s.app.console
	c.mu.Lock()
	defer c.mu.Unlock()
	// The total grows as links are found, so the bar counts thousandths, and stops short of the last, at which it would end.
	const whole = 1000
	if c.bar == nil {
		c.bar = progressbar.NewOptions(whole, progressbar.OptionSetWriter(c.w), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	total := counts.Done + counts.Queued
	if s.options.MaxPages > 0 {
		total = min(total, s.options.MaxPages)
	}
	_ = c.bar.Set(min(whole*counts.Done/max(total, 1), whole-1)) // it is within range
	c.bar.Describe(s.progress(counts))
}

func (s *crawlSummary) removeBar() {
	c := s.app.console
	_, _ = c.Write(nil) // which clears it
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar = nil
}

// report sums up a run that ended with runErr, and returns the command's error.
func (s *crawlSummary) report(ctx context.Context, runErr error) error {
	log := s.app.log
	_, isUsage := errors.AsType[usageError](runErr)
	if isUsage || errors.Is(runErr, syscall.EPIPE) {
		return runErr
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	counts, err := s.crawler.Counts(ctx)
	if runErr == nil && s.startWorked {
		s.linkWatch.report(log)
		if !s.sawLink && len(s.following) > 0 && !s.options.Sitemap {
			log.Info(fmt.Sprintf("the selector %s matched no link, so there was nothing to follow", strings.Join(s.following, " or ")), "hint", true)
		}
	}
	if err == nil {
		s.logTotals(counts)
	}
	switch {
	case runErr != nil && s.options.Checkpoint != "":
		log.Warn("stopped early. To go on, run the same command with --resume")
	case runErr != nil && counts.Done > 0:
		log.Warn("stopped early. With --checkpoint FILE, a crawl can be stopped and go on with --resume")
	case runErr == nil && !s.startWorked:
		return errors.New("no start URL could be crawled")
	case runErr == nil && counts.Queued > 0:
		log.Warn(fmt.Sprintf("stopped at --max-pages %d, with %s still queued: raise it, or give 0 for no limit", s.options.MaxPages, count(counts.Queued, "page")))
	}
	return runErr
}

func (s *crawlSummary) logTotals(counts crawl.Counts) {
	elapsed := time.Since(s.start)
	message := count(counts.Done, "page")
	if s.doneBefore > 0 {
		message += fmt.Sprintf(", %d of them", counts.Done-s.doneBefore)
	}
	message += fmt.Sprintf(" in %s (%.1f a second), %d failed", seconds(elapsed), s.rate(counts), counts.Failed)
	if s.incomplete > 0 {
		message += fmt.Sprintf(", %d incomplete", s.incomplete)
	}
	if len(s.rendered) > 0 {
		message += "; rendered: " + tally(s.rendered)
	}
	s.app.log.Info(message+droppedClause(counts.Dropped, s.options.Explain), "done", counts.Done, "failed", counts.Failed, "queued", counts.Queued,
		"incomplete", s.incomplete, "rendered", s.rendered, "dropped", counts.Dropped, "seconds", elapsed.Seconds())
}
