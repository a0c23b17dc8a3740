package service

import (
	"cmp"
	"context"
	"time"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/linkcheck"
)

// A CheckRequest asks for the broken links of a site.
type CheckRequest struct {
	URL        string
	Exclude    []string
	NoExternal bool
	MaxPages   int
	// No page is crawled after MaxTime, and the check fails if links are still being asked for at Timeout.
	// Both include the wait for a turn.
	MaxTime, Timeout time.Duration
}

// Check crawls while its caller waits.
func (s *Service) Check(ctx context.Context, r CheckRequest) (report *linkcheck.Report, end Ending, err error) {
	opts := s.base
	if opts.Filter, err = filters.FromConfig(filters.Config{Exclude: r.Exclude}); err != nil {
		return nil, end, problem.BadRequest("%v", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, timedOut("the links were not all answered within "+r.Timeout.String()+": check fewer, with limit, exclude or no_external"))
	defer cancel()
	start, err := s.Target(ctx, r.URL)
	if err != nil {
		return nil, end, err
	}
	opts.StartURLs, opts.MaxPages = []string{start}, r.MaxPages
	err = s.inTurn(ctx, r.MaxTime, func(left time.Duration) error {
		opts.MaxTime = left
		checker, err := linkcheck.New(ctx, linkcheck.Options{Crawl: opts, NoExternal: r.NoExternal})
		if err != nil {
			return err
		}
		defer checker.Close()
		defer s.watch(checker.Crawler())()
		if report, err = checker.Run(ctx, startProblem); report == nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		end, err = ending(ctx, checker.Crawler(), r.MaxTime, err)
		return err
	})
	return report, end, err
}
