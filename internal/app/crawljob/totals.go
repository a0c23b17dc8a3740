package crawljob

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"syscall"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/routes"
	"github.com/yoink-browser/yoink/internal/app/summary"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// mostFailuresShown keeps a site with many broken links from burying the summary.
const mostFailuresShown = 20

// totals are what a crawl's records have shown so far.
type totals struct {
	job      *Job
	progress *progress
	advisor  *summary.LinkAdvisor
	slips    *routes.SlipFinder
	log      *slog.Logger

	rendered, changes              map[string]int
	failed, incomplete, duplicates int
	// failuresShown leaves out start pages, whose failures are all shown.
	failuresShown        int
	startWorked, sawLink bool
}

func newTotals(j *Job, p *progress) *totals {
	return &totals{
		job: j, progress: p, log: j.messages.Log, rendered: map[string]int{}, changes: map[string]int{},
		advisor: summary.NewLinkAdvisor(j.plan.Includes, j.options.KeepFragments), slips: j.plan.FindSlips(j.messages.Log),
	}
}

func (s *totals) add(record *crawl.Record) {
	if record.Change != "" {
		s.changes[string(record.Change)]++
	}
	if record.Change == crawl.ChangeMissed {
		return
	}
	s.slips.Add(record)
	s.sawLink = s.sawLink || len(record.Links) > 0
	for _, link := range record.Links {
		s.advisor.Add(link)
	}
	if record.Rendered != "" {
		s.rendered[record.Rendered]++
	}
	if record.Error != "" {
		s.failed++
	}
	if record.DuplicateOf != "" {
		s.duplicates++
	}
	if record.Incomplete {
		s.incomplete++
	}
	switch {
	case record.Error == "":
		s.startWorked = s.startWorked || record.Depth == 0 && record.Worked()
	case record.Depth == 0:
		s.log.Error(record.Error, "url", record.URL)
	default:
		if s.failuresShown++; s.failuresShown <= mostFailuresShown {
			s.log.Warn(record.Error, "url", record.URL)
		} else if s.failuresShown == mostFailuresShown+1 {
			s.log.Warn("more pages have failed: their records have an error, and stats lists them")
		}
	}
}

// countTimeout keeps a database that is down from holding up the end of a run.
const countTimeout = 5 * time.Second

func (s *totals) counts(ctx context.Context) (crawl.Counts, error) {
	ctx, cancel := context.WithTimeout(ctx, countTimeout)
	defer cancel()
	return s.job.crawler.Counts(ctx)
}

// isOutOfTime is for a run that has ended with no error.
func (s *totals) isOutOfTime(counts crawl.Counts) bool {
	o := s.job.options
	return o.MaxTime > 0 && counts.Queued > 0 && (o.MaxPages == 0 || counts.Done < o.MaxPages)
}

var errNoStart = errors.New("no start URL could be crawled")

// judge returns the error by which the output decides whether to replace the last run's.
func (s *totals) judge(ctx context.Context, runErr error, delivered int) error {
	// The output belongs to the run that has taken over the checkpoint.
	if errors.Is(runErr, crawl.ErrCheckpointTaken) {
		return runErr
	}
	counts, err := s.counts(ctx)
	if err != nil {
		return runErr
	}
	if runErr == nil && s.isOutOfTime(counts) && counts.Done == s.progress.doneBefore {
		runErr = fmt.Errorf("no page was done within --max-time %v", s.job.options.MaxTime)
	}
	if runErr == nil {
		runErr = CapError(s.job.isCapped, s.job.options.MaxPages, counts.Done, counts.Queued)
	}
	if runErr == nil && !s.startWorked {
		runErr = errNoStart
	}
	if runErr != nil && delivered >= counts.Done {
		return &output.EarlyStop{Err: runErr}
	}
	return runErr
}

// report sums up a run that ended with runErr, and returns the command's error.
func (s *totals) report(ctx context.Context, runErr error) error {
	log := s.log
	if usage.Is(runErr) || errors.Is(runErr, syscall.EPIPE) {
		return runErr
	}
	counts, err := s.counts(ctx)
	if runErr == nil && s.startWorked {
		s.advisor.Report(log)
		s.slips.Report(counts.Queued)
		if !s.sawLink && len(s.job.plan.StartSelectors) > 0 && !s.job.options.Sitemap {
			log.Info(fmt.Sprintf("the selector %s matched no link, so there was nothing to follow", strings.Join(s.job.plan.StartSelectors, " or ")), "hint", true)
		}
	}
	if err == nil {
		summary.LogTraps(log, counts.Traps)
		s.logTotals(counts)
	}
	o := s.job.options
	outOfTime := runErr == nil && s.isOutOfTime(counts)
	switch {
	case outOfTime && o.Checkpoint != "":
		log.Warn(fmt.Sprintf("stopped at --max-time %v, with %s still queued: --resume goes on with them", o.MaxTime, summary.Count(counts.Queued, "page")))
	case outOfTime:
		log.Warn(fmt.Sprintf("stopped at --max-time %v, with %s still queued: with --checkpoint, a later run can go on with them", o.MaxTime, summary.Count(counts.Queued, "page")))
	case errors.Is(runErr, crawl.ErrCheckpointTaken), errors.Is(runErr, crawl.ErrSiteGone), errors.Is(runErr, errNoStart):
	case runErr != nil && s.job.options.Checkpoint != "":
		log.Warn("stopped early. To go on, run the same command with --resume")
	case runErr != nil && counts.Done > 0 || errors.Is(runErr, crawl.ErrGaveUp):
		log.Warn("stopped early. With --checkpoint FILE, a crawl can be stopped and go on with --resume")
	case runErr == nil && !s.startWorked:
		return errNoStart
	case runErr == nil && counts.Queued > 0:
		log.Warn(fmt.Sprintf("stopped at --max-pages %d, with %s still queued: raise it, or leave it out", s.job.options.MaxPages, summary.Count(counts.Queued, "page")))
	}
	if runErr == nil && s.job.strict && s.failed+s.incomplete > 0 {
		return summary.StrictError(s.failed, s.incomplete, "page")
	}
	return runErr
}

func (s *totals) logTotals(counts crawl.Counts) {
	elapsed := time.Since(s.progress.start)
	message := summary.Count(counts.Done, "page")
	if s.progress.doneBefore > 0 {
		message += fmt.Sprintf(", %d of them", counts.Done-s.progress.doneBefore)
	}
	message += fmt.Sprintf(" in %s (%.1f a second), %d failed", summary.Duration(elapsed), s.progress.rate(counts), counts.Failed)
	if s.incomplete > 0 {
		message += fmt.Sprintf(", %d incomplete", s.incomplete)
	}
	if s.duplicates > 0 {
		message += ", " + summary.Count(s.duplicates, "duplicate")
	}
	if len(s.changes) > 0 {
		message += "; changes: " + summary.Tally(s.changes)
	}
	if len(s.rendered) > 0 {
		message += "; rendered: " + summary.Tally(s.rendered)
	}
	s.log.Info(message+summary.DroppedClause(counts.Dropped, s.job.options.Explain), "done", counts.Done, "failed", counts.Failed, "queued", counts.Queued,
		"incomplete", s.incomplete, "duplicates", s.duplicates, "rendered", s.rendered, "changes", s.changes, "dropped", counts.Dropped, "seconds", elapsed.Seconds())
}
