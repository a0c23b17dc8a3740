package crawl

import (
	"context"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// AskOptions say how far Ask may go.
type AskOptions struct {
	// Filter judges each redirect.
	Filter filters.Filter
	// IgnoreRobots leaves robots.txt unread, as one request to another site may.
	IgnoreRobots bool
	// ReferrerPolicy is that of the Request's Source, which is the Referer.
	ReferrerPolicy string
	// MaxBody is how many bytes of any file to read into Answer.Start.
	MaxBody int64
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
	load, err := c.loadOutsideQueue(ctx, request, opts)
	if err != nil {
		return nil, err
	}
	_, err = c.visitor.Do(ctx, visit.Asking, request, func(ctx context.Context, v *visit.Visit) error {
		v.Reset()
		response, err := c.loader.Ask(ctx, load, opts.MaxBody)
		if err == nil {
			answer = &Answer{c.loader.Published(response.URL), response.Status, response.Header, response.Body}
			v.Record.FinalURL, v.Record.StatusCode = answer.URL, answer.StatusCode
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// Visit returns the record of one page outside the queue, read by no shortcut. Its handler is called with a depth of 1,
// and nothing is queued or stored. Its errors are a Scraper's. It may be called while Run is running, but not by a handler.
func (c *Crawler) Visit(ctx context.Context, request *extract.Request) (*Record, error) {
	open := func(spec live.Spec) (*pageload.Page, error) {
		inScope := filters.Func(func(url string) bool { return c.options.Strategy.Allows(request.URL, url) })
		load, err := c.loadOutsideQueue(ctx, request, AskOptions{Filter: inScope})
		if err != nil {
			return nil, err
		}
		load.Spec = spec
		return c.loader.LoadOnce(ctx, load, c.loader.Mounted())
	}
	return c.visitor.VisitAlone(ctx, visit.Single{Request: request, Purpose: visit.Alone, Depth: 1, Open: open})
}

// loadOutsideQueue judges a Request's address as it will each redirect.
func (c *Crawler) loadOutsideQueue(ctx context.Context, request *extract.Request, opts AskOptions) (pageload.Visit, error) {
	var interval time.Duration
	if c.options.Rate > 0 {
		interval = time.Duration(float64(time.Second) / c.options.Rate)
	}
	judge := func(link *extract.Request) error {
		if reason := c.visitor.Scope.JudgeFrom(ctx, link.URL, link, filters.All, opts.Filter); reason != "" && reason != ReasonTrap {
			return &RedirectError{URL: link.URL, Reason: reason}
		}
		return nil
	}
	guard := fetch.Guard{Redirect: func(url string) error { return judge(&extract.Request{URL: url, Source: request.URL}) }}
	if err := judge(&extract.Request{URL: request.URL, Source: request.Source}); err != nil {
		return pageload.Visit{}, err
	}
	if !opts.IgnoreRobots {
		rules, err := c.visitor.Scope.Robots.RulesFor(ctx, request.URL)
		if err != nil {
			return pageload.Visit{}, err
		}
		if !rules.Allows(request.URL) {
			return pageload.Visit{}, &RedirectError{URL: request.URL, Reason: ReasonRobots}
		}
		interval = max(interval, rules.Delay())
	}
	if interval > 0 {
		guard.Pace = func() { c.visitor.Pacer.Wait(ctx, weburl.Split(request.URL).Host, interval) }
	}
	return pageload.Visit{Request: request, Guard: guard, ReferrerPolicy: opts.ReferrerPolicy}, nil
}
