package service

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

// Scrape reads one page. A status of 400 and up is in the document, and is no error.
func (s *Service) Scrape(ctx context.Context, r firecrawl.ScrapeRequest) (doc *firecrawl.Document, err error) {
	opts := s.base
	if err := r.Apply(&opts); err != nil {
		return nil, err
	}
	href, err := s.Target(ctx, r.URL)
	if err != nil {
		return nil, err
	}
	var failure error
	// The caller decides whether to try again, since its actions may have changed something.
	opts.Retries, opts.Router.Failed = new(0), func(_ context.Context, _ *extract.Request, err error) { failure = err }
	timeout := opts.Load.Browser.Timeout
	err = s.onePage(ctx, timeout, func(ctx context.Context) error {
		started := time.Now()
		scraper, err := crawl.NewScraper(ctx, opts)
		if err != nil {
			return err
		}
		defer scraper.Close()
		record, err := scraper.Scrape(ctx, firecrawl.Request(r.URL, href))
		if failure = cmp.Or(err, failure); err != nil {
			return err
		}
		if s.Metrics.Observe(crawl.Attempt{Record: record, Duration: time.Since(started)}); !firecrawl.HasDocument(record) {
			return pageProblem(failure, r.Reword)
		}
		doc = r.Document(record)
		return nil
	})
	// An action that waits for its element takes all the time that there is, so the timeout is its failure.
	if step, is := errors.AsType[*crawl.StepError](failure); is && err != nil && problem.Of(err).Status == http.StatusRequestTimeout {
		message := r.Reword(step.Step + ": it was not done within the timeout of " + timeout.String())
		if r.NeedsElement(step) {
			return nil, problem.New(http.StatusUnprocessableEntity, "SCRAPE_ACTION_ERROR", "%s", message)
		}
		return nil, timedOut(message)
	}
	return doc, err
}

// onePage does the work in its turn. The timeout includes the wait.
func (s *Service) onePage(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut("the page was not read within the timeout of "+timeout.String()))
	defer cancel()
	err := s.pages.pass(ctx, func() error {
		return pageload.DespiteLostBrowsers(func() error { return problem.AsLostBrowser(work(ctx)) })
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func timedOut(message string) error {
	return problem.New(http.StatusRequestTimeout, "SCRAPE_TIMEOUT", "%s", message)
}

// pageProblem is for a page that gave nothing. Its status is below 500, which is kept for the service's own faults.
func pageProblem(err error, reword func(string) string) error {
	_, noBrowser := errors.AsType[*process.StartError](err)
	code := "SCRAPE_SITE_ERROR"
	switch _, isStep := errors.AsType[*crawl.StepError](err); {
	case noBrowser || errors.Is(err, process.ErrLost):
		return err
	case errors.Is(err, egress.ErrPrivate):
		return problem.Private(err)
	case errors.Is(err, crawl.ErrTimeout):
		return timedOut(reword(err.Error()))
	case isStep:
		code = "SCRAPE_ACTION_ERROR"
	}
	return problem.New(http.StatusUnprocessableEntity, code, "%s", reword(err.Error()))
}
