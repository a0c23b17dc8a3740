package crawl

import (
	"context"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// AskOptions say how far Ask may go.
type AskOptions struct {
	// Filter judges each redirect.
	Filter filters.Filter
	// IgnoreRobots leaves robots.txt unread, as one request to another site may.
	IgnoreRobots bool
}

// An Answer is a response, after any redirects.
type Answer struct {
	URL        string
	StatusCode int
	Header     http.Header
	// Start has the first bytes of a page that was asked for with GET.
	Start []byte
}

// Ask makes one request outside the queue, with the crawl's identity and at its rate. It makes no record and does not try again.
// An address that the crawl's rules or opts refuse gives a *RedirectError. It renews a lost login.
// It may be called while Run is running, but not by a handler.
func (c *Crawler) Ask(ctx context.Context, request *extract.Request, opts AskOptions) (answer *Answer, err error) {
	s := newStep(ctx, c, nil)
	visit, err := s.visitOutsideQueue(ctx, request, opts)
	if err == nil {
		err = s.login.begin(ctx, *c.options.Retries)
	}
	if err != nil {
		return nil, err
	}
	err = s.login.keep(ctx, func() (sign, error) {
		answer = nil
		record := &Record{URL: request.URL}
		response, err := c.loader.Ask(ctx, visit)
		if err == nil {
			answer = &Answer{c.loader.Published(response.URL), response.Status, response.Header, response.Body}
			record.FinalURL, record.StatusCode = answer.URL, answer.StatusCode
		}
		// Another site's 403 says nothing of this one's session.
		if s.login == nil || weburl.Site(request.URL) != weburl.Site(s.login.at.landing) {
			return noSign, err
		}
		return s.login.signOf(&findings{record: record}, err), err
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// Visit returns the record of one page outside the queue, read by no shortcut. Its handler is called with a depth of 1,
// and nothing is queued or stored. Its errors are a Scraper's. It may be called while Run is running, but not by a handler.
func (c *Crawler) Visit(ctx context.Context, request *extract.Request) (*Record, error) {
	s := newStep(ctx, c, nil)
	s.downloads, s.options.Router.Failed = nil, nil
	if err := s.login.begin(ctx, *c.options.Retries); err != nil {
		return nil, err
	}
	return (&Scraper{crawler: c, step: s, depth: 1}).scrape(ctx, request, s.login, func(spec live.Spec) (*pageload.Page, error) {
		inScope := filters.Func(func(url string) bool { return c.options.Strategy.Allows(request.URL, url) })
		visit, err := s.visitOutsideQueue(ctx, request, AskOptions{Filter: inScope})
		if err != nil {
			return nil, err
		}
		visit.Spec = spec
		return c.loader.LoadOnce(ctx, visit, c.loader.Mounted())
	})
}

// visitOutsideQueue judges a Request's address as it will each redirect.
func (s *step) visitOutsideQueue(ctx context.Context, request *extract.Request, opts AskOptions) (pageload.Visit, error) {
	var interval time.Duration
	if s.options.Rate > 0 {
		interval = time.Duration(float64(time.Second) / s.options.Rate)
	}
	guard := s.scope.PrivateGuard(ctx)
	guard.Redirect = func(url string) error {
		if reason := s.scope.JudgeFrom(ctx, url, &extract.Request{URL: url}, filters.All, opts.Filter); reason != "" && reason != ReasonTrap {
			return &RedirectError{URL: url, Reason: reason}
		}
		return nil
	}
	if err := guard.Redirect(request.URL); err != nil {
		return pageload.Visit{}, err
	}
	if !opts.IgnoreRobots {
		rules, err := s.scope.Robots.RulesFor(ctx, request.URL)
		if err != nil {
			return pageload.Visit{}, err
		}
		if !rules.Allows(request.URL) {
			return pageload.Visit{}, &RedirectError{URL: request.URL, Reason: ReasonRobots}
		}
		interval = max(interval, rules.Delay())
	}
	if interval > 0 {
		guard.Pace = func() { s.pacer.Wait(ctx, weburl.Split(request.URL).Host, interval) }
	}
	return pageload.Visit{Request: request, Guard: guard}, nil
}
