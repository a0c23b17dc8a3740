package extractjob

import (
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/summary"
)

// totals are what a run has found so far.
type totals struct {
	advisor                           *summary.LinkAdvisor
	start                             time.Time
	targets, failed, incomplete, kept int
	dropped                           map[string]int
	// hints has each hint once, with the first target that it was for.
	hints [][2]string
}

func newTotals(s *selection.Selection) *totals {
	return &totals{advisor: summary.NewLinkAdvisor(s.Includes, s.KeepFragments), start: time.Now(), dropped: map[string]int{}}
}

func (s *totals) add(result *targetResult) {
	s.targets++
	if result.err != nil {
		s.failed++
	}
	if result.incomplete {
		s.incomplete++
	}
	for _, link := range result.links {
		if link.Request.UniqueKey != "" {
			s.advisor.Add(link.Request.URL)
		}
		if link.Reason == "" {
			s.kept++
		} else {
			s.dropped[string(link.Reason)]++
		}
	}
	for _, hint := range result.hints {
		if !slices.ContainsFunc(s.hints, func(known [2]string) bool { return known[0] == hint }) {
			s.hints = append(s.hints, [2]string{hint, result.target.Name})
		}
	}
}

// report returns console.ErrReported if a target failed.
func (s *totals) report(log *slog.Logger, opts Options) error {
	s.advisor.Report(log)
	for _, hint := range s.hints {
		log.Info(hint[0], "url", hint[1], "hint", true)
	}
	if s.kept == 0 && s.dropped[string(extract.ReasonStrategy)] > 0 {
		log.Info("the links lead to other hosts: --strategy all keeps those", "hint", true)
	}
	elapsed := time.Since(s.start)
	message := fmt.Sprintf("%s from %s in %s", summary.Count(s.kept, "link"), summary.Count(s.targets-s.failed, "target"), summary.Duration(elapsed))
	if s.failed > 0 {
		message += fmt.Sprintf("; %s failed", summary.Count(s.failed, "target"))
	}
	if s.incomplete > 0 {
		message += fmt.Sprintf("; %s incomplete", summary.Count(s.incomplete, "target"))
	}
	log.Info(message+summary.DroppedClause(s.dropped, opts.Explain), "links", s.kept, "targets", s.targets, "failed", s.failed,
		"incomplete", s.incomplete, "dropped", s.dropped, "seconds", elapsed.Seconds())
	if opts.Strict && s.incomplete > 0 {
		return summary.StrictError(s.failed, s.incomplete, "target")
	}
	if s.failed > 0 {
		return console.ErrReported
	}
	return nil
}
