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
	// MaxTime includes the wait for a turn.
	MaxTime time.Duration
}

// Check crawls while its caller waits.
func (s *Service) Check(ctx context.Context, r CheckRequest) (report *linkcheck.Report, end Ending, err error) {
	opts := s.base
	if opts.Filter, err = filters.FromConfig(filters.Config{Exclude: r.Exclude}); err != nil {
		return nil, end, problem.BadRequest("%v", err)
	}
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
