package service

import (
	"context"
	"errors"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/linkcheck"
)

// A CheckRequest asks for the broken links of a site. No page is crawled after MaxTime, but links are still asked for.
type CheckRequest struct {
	URL        string
	Exclude    []string
	NoExternal bool
	MaxPages   int
	MaxTime    time.Duration
}

// Check crawls while its caller waits.
func (s *Service) Check(ctx context.Context, r CheckRequest) (report *linkcheck.Report, err error) {
	opts := s.base
	if opts.Filter, err = filters.FromConfig(filters.Config{Exclude: r.Exclude}); err != nil {
		return nil, problem.BadRequest("%v", err)
	}
	start, err := s.Target(ctx, r.URL)
	if err != nil {
		return nil, err
	}
	opts.StartURLs, opts.MaxPages, opts.MaxTime = []string{start}, r.MaxPages, r.MaxTime
	const longest = firecrawl.LongestTimeout * time.Millisecond
	ctx, cancel := context.WithTimeoutCause(ctx, longest, timedOut("the check has taken "+longest.String()+", which is the limit"))
	defer cancel()
	err = s.crawls.pass(ctx, func() error {
		checker, err := linkcheck.New(ctx, linkcheck.Options{Crawl: opts, NoExternal: r.NoExternal})
		if err != nil {
			return err
		}
		defer checker.Close()
		defer s.watch(checker.Crawler())()
		if report, err = checker.Run(ctx, startProblem); report != nil && errors.Is(err, crawl.ErrGaveUp) {
			return nil // the report counts what is left
		}
		return err
	})
	return report, err
}
