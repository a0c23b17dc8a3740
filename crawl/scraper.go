package crawl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Scraper makes the record of one page at a time, as a crawl would, and follows nothing. It is safe for concurrent use.
//
// A page that fails is a record with an Error. A method returns an error only if no page would fare better:
// ctx has ended, the browser can't start, or the login has failed. If ctx ends during a step, a *StepError wraps its cause.
type Scraper struct {
	// crawler owns the loader and the specs. It has no queue.
	crawler *Crawler
	step    *step
	// depth is what handlers are told.
	depth int
}

// NewScraper checks the options, and makes no request. It takes those that say how to load and read a page, and Router, Retries
// and Login. It does not read robots.txt, and goes to any address that it is given. With Load.Browser.Shared it is cheap to make.
func NewScraper(ctx context.Context, opts Options) (*Scraper, error) {
	opts.Download, opts.DownloadDir, opts.AllowPrivate, opts.IgnoreRobots = nil, "", true, true
	c, err := build(opts, func(c *Crawler) error { return c.openLoader(ctx) })
	if err != nil {
		return nil, err
	}
	// Each start's host is known before any page, since one may lead to another.
	for _, url := range opts.StartURLs {
		if href, err := weburl.Resolve("", url); err == nil {
			c.loader.Identity().Trust(href)
		}
	}
	o := c.options
	rules := scope.New(ctx, scope.Options{LoggedIn: hasLogin(o), AllowPrivate: true, IgnoreRobots: true, Logger: o.Logger}, c.loader)
	warned, _ := lru.New[string, int](1000) // the size is positive
	neverQueued := func(context.Context, string) (bool, error) { return false, nil }
	return &Scraper{crawler: c, step: &step{options: o, loader: c.loader, scope: rules, warned: warned, isQueued: neverQueued, reading: c.reading}}, nil
}

// Scrape returns the record of a Request's page. Its label picks the route. Identity.Headers go to its host, as with load.Loader.Load.
func (s *Scraper) Scrape(ctx context.Context, request *extract.Request) (*Record, error) {
	request = request.Clone()
	href, err := weburl.Resolve("", request.URL)
	if err == nil {
		request.URL = s.step.loader.Identity().TrustUnlessListed(href)
		var completed *extract.Request
		if completed, err = complete(request, "", false); err == nil {
			return s.load(ctx, completed, nil)
		}
	}
	request.URL = weburl.Mask(request.URL)
	return s.scrape(ctx, request, nil, func(live.Spec) (*pageload.Page, error) { return nil, err })
}

// Saved returns the record of saved HTML, whose scripts are never run. The Request's URL names it in the record and in warnings.
// baseURL is where it was published, or "".
func (s *Scraper) Saved(ctx context.Context, html io.Reader, request *extract.Request, baseURL string) (*Record, error) {
	body, err := s.step.loader.ReadDocument(html)
	return s.scrape(ctx, request, nil, func(spec live.Spec) (*pageload.Page, error) {
		if err != nil {
			return nil, err
		}
		return s.step.loader.Saved(body, baseURL, spec)
	})
}

// Folder returns the record of a built app's front page. The Request's URL is where the app is published, or "".
func (s *Scraper) Folder(ctx context.Context, dir string, request *extract.Request) (*Record, error) {
	server, err := folder.Serve(dir, request.URL)
	if err != nil {
		return s.scrape(ctx, request, nil, func(live.Spec) (*pageload.Page, error) { return nil, err })
	}
	defer server.Close()
	request = request.Clone()
	request.URL, request.Method = server.URL(), http.MethodGet
	return s.load(ctx, request, server)
}

// Close stops the browser, unless it is shared.
func (s *Scraper) Close() error { return s.crawler.Close() }

func (s *Scraper) load(ctx context.Context, request *extract.Request, mount *folder.Server) (*Record, error) {
	if err := s.step.login.begin(ctx, *s.step.options.Retries); err != nil {
		return nil, err
	}
	return s.scrape(ctx, request, s.step.login, func(spec live.Spec) (*pageload.Page, error) {
		return s.step.loader.LoadOnce(ctx, pageload.Visit{Request: request, Spec: spec}, mount)
	})
}

// longestScrapePause is the longest Retry-After that a Scraper waits out.
const longestScrapePause = time.Minute

// scrape tries a page until it has a record. login is nil for one that no session bears on.
func (s *Scraper) scrape(ctx context.Context, request *extract.Request, login *loginKeeper, open func(live.Spec) (*pageload.Page, error)) (*Record, error) {
	st, out := s.step, new(findings)
	var pause time.Duration
	err := withRetries(ctx, *st.options.Retries, func() (bool, error) {
		if err := process.Pause(ctx, pause); err != nil {
			return false, err
		}
		err := login.keep(ctx, func() (sign, error) {
			err := pageload.DespiteLostBrowsers(func() error { return s.read(ctx, request, open, out) })
			return login.signOf(out, err), err
		})
		pause = fetch.RetryAfter(cmp.Or(out.lack, err))
		return (isRetriable(err) || out.lack != nil) && !endsRun(err) && pause <= longestScrapePause, err
	})
	if step, is := errors.AsType[*StepError](err); is && ctx.Err() != nil {
		return nil, &StepError{Step: step.Step, Err: context.Cause(ctx)}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if endsRun(err) {
		return nil, err
	}
	if err != nil {
		out.fail(err)
	}
	out.record.FinalURL = cmp.Or(out.record.FinalURL, request.URL)
	st.report(ctx, queued{Request: request}, out, err)
	// A stored record comes back with plain values in its data, and so does this one.
	encoded, err := encode(out.record)
	if err != nil {
		return nil, err
	}
	return decodeRecord(encoded)
}

func (s *Scraper) read(ctx context.Context, request *extract.Request, open func(live.Spec) (*pageload.Page, error), out *findings) error {
	*out = findings{record: newRecord(request)}
	spec := s.step.specs.of(request.Label)
	loaded, err := open(spec.Spec)
	if err != nil {
		return err
	}
	defer loaded.Close()
	err = s.step.read(ctx, &Page{Request: request.Clone(), Depth: s.depth, loaded: loaded, spec: spec, step: s.step, out: out})
	out.warnings, out.lack = append(out.warnings, loaded.Warnings()...), loaded.Fault()
	if err == nil && !loaded.IsHTML() && s.depth == 0 {
		out.warnOnce("the response is not a page, so its record has no content")
	}
	if _, concluded := loaded.Conclude(ctx, err); errors.Is(concluded, process.ErrLost) {
		return concluded
	}
	return err
}
