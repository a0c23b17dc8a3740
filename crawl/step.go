package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/load"
)

// handlerTimeout is the least time that a handler's context gives it.
const handlerTimeout = 10 * time.Minute

// noticeableWait is the shortest wait that is explained, so that a polite crawl does not look like a hung one.
const noticeableWait = time.Second

// A step takes one Request, and returns its page's record and new Requests. Every kind of queue drives the same one.
type step struct {
	options Options
	loader  pageLoader
	scope   *scope
	gate    *gate
	log     *slog.Logger
	// isQueued reports whether a key is known already, so that a limit on new Requests can stop the scrolling.
	isQueued func(ctx context.Context, key string) (bool, error)
}

func newStep(ctx context.Context, c *Crawler, gate *gate) *step {
	return &step{
		options: c.options, loader: c.loader, gate: gate, log: c.options.Logger,
		scope: newScope(ctx, c.options, c.settings, c.loader), isQueued: c.queue.Has,
	}
}

// take makes one attempt at a task.
func (s *step) take(ctx context.Context, task *store.Task, terms visit.Terms) *outcome {
	var e errand
	if err := json.Unmarshal(task.Request, &e); err != nil || e.Request == nil {
		return &outcome{fatal: fmt.Errorf("a request in the checkpoint is damaged: %w", err)}
	}
	out := &outcome{record: newRecord(e.Request)}
	err := s.attempt(ctx, task, e, terms, out)
	if _, noBrowser := errors.AsType[*visit.StartError](err); noBrowser {
		return &outcome{fatal: err}
	}
	if err != nil {
		s.fail(task, e, out, err)
	}
	if e.Start && s.options.Sitemap && out.retryAfter == 0 {
		s.findSitemaps(ctx, out)
	}
	return out
}

func (s *step) attempt(ctx context.Context, task *store.Task, e errand, terms visit.Terms, out *outcome) error {
	rules, err := s.scope.robots.rulesFor(ctx, e.Request.URL)
	if err != nil {
		return err
	}
	if delay := rules.Delay(); s.gate.setDelay(task.Host, delay) && delay >= noticeableWait {
		s.log.Info(fmt.Sprintf("the robots.txt of %s asks for %v between pages", task.Host, delay))
	}
	s.gate.awaitTurn(ctx, task.Host)
	terms.Guard = s.scope.guard(ctx, e)
	terms.Sending = func() { s.gate.pace(ctx, task.Host) }
	switch {
	case e.Sitemap:
		out.record = nil
		return s.readSitemap(ctx, e, terms.Guard, out)
	case rules.Allows(e.Request.URL):
	case e.Start:
		return errors.New("robots.txt forbids this page: --ignore-robots goes there all the same")
	default:
		// The link was found before this host's rules were known.
		out.record = nil
		out.drop(e.Request.URL, ReasonRobots)
		return nil
	}
	var warnings []string
	err = s.loader.Visit(ctx, e.Request, terms, func(loaded *load.Page) error {
		*out = outcome{record: newRecord(e.Request)}
		err := s.read(ctx, &Page{Request: e.Request.Clone(), Depth: task.Depth, loaded: loaded, step: s, out: out}, e.Start)
		warnings = loaded.Warnings()
		return err
	})
	for _, warning := range warnings {
		s.log.Warn(warning, "url", e.Request.URL)
	}
	if status := out.record.StatusCode; status != 0 {
		s.gate.answered(task.Host, status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable)
	}
	return err
}

// read fills the record, and runs the page's handler.
func (s *step) read(ctx context.Context, page *Page, isStart bool) error {
	loaded, record := page.loaded, page.out.record
	content, err := loaded.Content(ctx)
	if err != nil {
		return err
	}
	record.FinalURL, record.StatusCode, record.Rendered = loaded.URL(), loaded.StatusCode(), loaded.Rendered()
	record.describe(content.Title, content.Text, content.Metadata)
	if s.options.SaveHTML {
		if record.HTML, err = loaded.HTML(ctx); err != nil {
			return err
		}
	}
	if record.StatusCode >= http.StatusBadRequest {
		return newStatusError(record.StatusCode, loaded.Header())
	}
	if !loaded.IsHTML() {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, max(handlerTimeout, 10*s.options.Load.Browser.Timeout))
	defer cancel()
	if err := s.options.Router.route(limited, page); err != nil {
		return &handlerError{err}
	}
	record.Rendered, record.Incomplete = loaded.Rendered(), loaded.Incomplete()
	if isStart {
		hints, _ := loaded.Hints(ctx) // the page has been read, and stands without them
		for _, hint := range hints {
			s.log.Info(hint, "url", record.URL, "hint", true)
		}
	}
	return nil
}

// fail turns an outcome into a retry, or into the record of a failed page. What its handler did is dropped.
func (s *step) fail(task *store.Task, e errand, out *outcome, err error) {
	out.found, out.dropped = nil, nil
	if out.retryAfter, out.pause = retryDelay(err, task.Attempts); task.Attempts >= *s.options.Retries {
		out.retryAfter = 0
	}
	if out.pause >= noticeableWait {
		s.log.Info(fmt.Sprintf("the server asks for a pause of %v", out.pause.Round(time.Second)), "url", e.Request.URL)
	}
	switch {
	case out.retryAfter > 0:
	case e.Sitemap:
		out.record = nil
		s.log.Warn("the sitemap could not be read: "+weburl.Mask(err.Error()), "url", e.Request.URL)
	default:
		out.record.Error, out.record.Links, out.record.Data = weburl.Mask(err.Error()), []string{}, nil
		if refused, is := errors.AsType[*refusedRedirect](err); is {
			out.drop(refused.url, refused.reason)
		}
	}
}
