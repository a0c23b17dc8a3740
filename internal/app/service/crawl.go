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
	end, err := s.crawlNow(ctx, r.URL, opts, found.Follow, found.Add)
	switch {
	case errors.Is(err, firecrawl.ErrMapFull):
	case err != nil:
		return nil, "", err
	case end.Queued > 0 && end.Outage != "":
		warning = fmt.Sprintf("%d pages were not visited, so the links on them are missing: %s", end.Queued, end.Outage)
	case end.Queued > 0:
		warning = fmt.Sprintf("%d pages were not visited within the timeout of %v, so the links on them are missing", end.Queued, opts.MaxTime)
	case found.Capped() > 0:
		warning = fmt.Sprintf("%d paths were visited with only their first %d queries, so links may be missing: ignoreQueryParameters false visits all", found.Capped(), firecrawl.MostVariants)
	case end.Failed > 0:
		warning = fmt.Sprintf("%d pages failed, and are left out", end.Failed)
	}
	return found.Links(), warning, nil
}

// An Ending says how far a crawl has got.
type Ending struct {
	crawl.Counts
	// Outage names the hosts that were given up on, each with its last fault.
	Outage string
}

// Crawl runs a crawl that is no job, for at most maxTime.
func (s *Service) Crawl(ctx context.Context, r firecrawl.CrawlRequest, maxTime time.Duration, each func(*crawl.Record) error) (Ending, error) {
	opts := s.base
	if err := r.Apply(&opts, ""); err != nil {
		return Ending{}, err
	}
	opts.MaxTime, opts.Explain = maxTime, false
	return s.crawlNow(ctx, r.URL, opts, func(*crawl.Crawler) {}, each)
}

// inTurn calls work with what is left of maxTime after the wait for a turn.
func (s *Service) inTurn(ctx context.Context, maxTime time.Duration, work func(left time.Duration) error) error {
	deadline := time.Now().Add(maxTime)
	waiting, cancel := context.WithDeadlineCause(ctx, deadline, timedOut("other crawls have kept this one waiting for all of its "+maxTime.String()))
	defer cancel()
	return s.crawls.pass(waiting, func() error { return work(max(time.Until(deadline), time.Nanosecond)) })
}

// crawlNow runs a crawl while its caller waits. It is an error if the start fails, or is not read in time.
func (s *Service) crawlNow(ctx context.Context, start string, opts crawl.Options, prepare func(*crawl.Crawler), each func(*crawl.Record) error) (end Ending, err error) {
	if _, err := s.Target(ctx, start); err != nil {
		return end, err
	}
	maxTime := opts.MaxTime
	err = s.inTurn(ctx, maxTime, func(left time.Duration) error {
		opts.MaxTime = left
		crawler, err := crawl.New(ctx, opts)
		if err != nil {
			return err
		}
		defer crawler.Close()
		defer s.watch(crawler)()
		prepare(crawler)
		end, err = ending(ctx, crawler, maxTime, crawler.Run(ctx, func(record *crawl.Record) error {
			if err := startProblem(record); err != nil {
				return err
			}
			return each(record)
		}))
		return err
	})
	return end, err
}

// ending sums up a crawl that has returned runErr. One that has read no page is an error.
func ending(ctx context.Context, crawler *crawl.Crawler, maxTime time.Duration, runErr error) (end Ending, err error) {
	if errors.Is(runErr, crawl.ErrGaveUp) {
		end.Outage = problem.Reword(runErr.Error())
	} else if runErr != nil {
		return end, runErr
	}
	if end.Counts, err = crawler.Counts(ctx); err != nil || end.Done > 0 {
		return end, err
	}
	if end.Outage != "" {
		return end, problem.New(http.StatusUnprocessableEntity, "SCRAPE_SITE_ERROR", "%s", end.Outage)
	}
	message := "the first page was not read within the timeout of " + maxTime.String()
	if waiting := crawler.Waiting(); len(waiting) > 0 {
		message += ", which went in waiting for " + problem.Reword(waiting[0])
	}
	return end, timedOut(message)
}

// startProblem returns an error if the record is that of a start that has failed.
func startProblem(record *crawl.Record) error {
	if record.Depth == 0 && record.Error != "" {
		return problem.New(http.StatusUnprocessableEntity, "SCRAPE_SITE_ERROR", "%s", problem.Reword(record.Error))
	}
	return nil
}
