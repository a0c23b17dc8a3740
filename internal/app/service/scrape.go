package service

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/proxy"
)

// Scrape reads one page. A status of 400 and up is in the document, and is no error.
func (s *Service) Scrape(ctx context.Context, r firecrawl.ScrapeRequest) (doc *firecrawl.Document, err error) {
	opts := s.base
	if err := r.Apply(&opts); err != nil {
		return nil, err
	}
	url, err := s.Target(ctx, r.URL)
	if err != nil {
		return nil, err
	}
	var failure error
	// The caller decides whether to try again, since its actions may have changed something.
	opts.Retries, opts.Router.Failed = new(0), func(_ context.Context, _ *extract.Request, err error) { failure = err }
	err = s.onePage(ctx, opts.Load.Browser.Timeout, func(ctx context.Context) error {
		started, warnings := time.Now(), &warningList{Handler: slog.DiscardHandler}
		opts.Logger = slog.New(warnings)
		scraper, err := crawl.NewScraper(ctx, opts)
		if err != nil {
			return err
		}
		defer scraper.Close()
		record, err := scraper.Scrape(ctx, &extract.Request{URL: url})
		if err != nil {
			return err
		}
		if s.Metrics.Observe(crawl.Attempt{Record: record, Duration: time.Since(started)}); !firecrawl.HasDocument(record) {
			return pageProblem(failure)
		}
		doc = r.Document(record, warnings.messages...)
		return nil
	})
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
func pageProblem(err error) error {
	_, noBrowser := errors.AsType[*process.StartError](err)
	code := "SCRAPE_SITE_ERROR"
	switch _, isStep := errors.AsType[*crawl.StepError](err); {
	case noBrowser || errors.Is(err, process.ErrLost):
		return err
	case errors.Is(err, proxy.ErrForbidden):
		return problem.Private(err)
	case errors.Is(err, crawl.ErrTimeout):
		return timedOut(problem.Reword(err.Error()))
	case isStep:
		code = "SCRAPE_ACTION_ERROR"
	}
	return problem.New(http.StatusUnprocessableEntity, code, "%s", problem.Reword(err.Error()))
}

// A warningList keeps what the library says of one page, for its caller.
type warningList struct {
	slog.Handler
	messages []string
}

func (*warningList) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (w *warningList) Handle(_ context.Context, record slog.Record) error {
	w.messages = append(w.messages, record.Message)
	return nil
}
