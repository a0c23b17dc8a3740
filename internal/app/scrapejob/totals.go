package scrapejob

import (
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/routes"
	"github.com/yoink-browser/yoink/internal/app/summary"
	"github.com/yoink-browser/yoink/internal/app/target"
)

// totals are what a run's records have shown so far.
type totals struct {
	job                       *Job
	slips                     *routes.SlipFinder
	start                     time.Time
	pages, failed, incomplete int
}

func newTotals(j *Job) *totals {
	return &totals{job: j, slips: j.plan.FindSlips(j.log), start: time.Now()}
}

func (s *totals) add(t target.Target, record *crawl.Record) {
	s.pages++
	s.slips.Add(record)
	if record.Error != "" {
		s.failed++
		s.job.log.Error(record.Error, "url", t.Name)
	}
	if record.Incomplete {
		s.incomplete++
	}
}

func (s *totals) report() error {
	s.slips.ReportFields()
	elapsed := time.Since(s.start)
	message := fmt.Sprintf("%s in %s, %d failed", summary.Count(s.pages, "page"), summary.Duration(elapsed), s.failed)
	if s.incomplete > 0 {
		message += fmt.Sprintf(", %d incomplete", s.incomplete)
	}
	s.job.log.Info(message, "done", s.pages, "failed", s.failed, "incomplete", s.incomplete, "seconds", elapsed.Seconds())
	switch {
	case s.job.options.Strict && s.incomplete > 0:
		return summary.StrictError(s.failed, s.incomplete, "page")
	case s.failed > 0:
		return console.ErrReported
	}
	return nil
}
