package service

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// Map lists the pages of a site. The warning is set if there may be more.
func (s *Service) Map(ctx context.Context, r firecrawl.MapRequest) (links []firecrawl.MapLink, warning string, err error) {
	opts := s.base
	found, err := r.Apply(&opts)
	if err != nil {
		return nil, "", err
	}
	counts, err := s.crawlNow(ctx, r.URL, opts, found.Add)
	switch {
	case errors.Is(err, firecrawl.ErrMapFull):
	case err != nil:
		return nil, "", err
	case counts.Queued > 0:
		warning = fmt.Sprintf("%d pages were not visited within the timeout of %v, so the links on them are missing", counts.Queued, opts.MaxTime)
	case counts.Failed > 0:
		warning = fmt.Sprintf("%d pages failed, and are left out", counts.Failed)
	}
	return found.Links(), warning, nil
}

// Crawl runs a crawl that is no job, for at most maxTime, and returns how many pages it has left unread.
func (s *Service) Crawl(ctx context.Context, r firecrawl.CrawlRequest, maxTime time.Duration, each func(*crawl.Record) error) (left int, err error) {
	opts := s.base
	if err := r.Apply(&opts, ""); err != nil {
		return 0, err
	}
	opts.MaxTime, opts.Explain = maxTime, false
	counts, err := s.crawlNow(ctx, r.URL, opts, each)
	return counts.Queued, err
}

// crawlNow runs a crawl while its caller waits. It is an error if the start fails, or is not read in time.
func (s *Service) crawlNow(ctx context.Context, start string, opts crawl.Options, each func(*crawl.Record) error) (counts crawl.Counts, err error) {
	if _, err := s.Target(ctx, start); err != nil {
		return counts, err
	}
	err = s.crawls.pass(ctx, func() error {
		crawler, err := crawl.New(ctx, opts)
		if err != nil {
			return err
		}
		defer crawler.Close()
		defer s.watch(crawler)()
		err = crawler.Run(ctx, func(record *crawl.Record) error {
			if err := startProblem(record); err != nil {
				return err
			}
			return each(record)
		})
		if err != nil && !errors.Is(err, crawl.ErrGaveUp) {
			return err
		}
		if counts, err = crawler.Counts(ctx); err == nil && counts.Done == 0 {
			err = timedOut("the first page was not read within the timeout of " + opts.MaxTime.String())
		}
		return err
	})
	return counts, err
}

// startProblem returns an error if the record is that of a start that has failed.
func startProblem(record *crawl.Record) error {
	if record.Depth == 0 && record.Error != "" {
		return problem.New(http.StatusUnprocessableEntity, "SCRAPE_SITE_ERROR", "%s", problem.Reword(record.Error))
	}
	return nil
}
