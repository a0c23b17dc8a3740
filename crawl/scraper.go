package crawl

import (
	"context"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Scraper makes the record of one page at a time, as a crawl would, and follows nothing. It is safe for concurrent use.
//
// A page that fails is a record with an Error. A method returns an error only if no page would fare better:
// ctx has ended, the browser can't start, or the login has failed. If ctx ends during a step, a *StepError wraps its cause.
type Scraper struct {
	// crawler has no queue.
	crawler *Crawler
}

// NewScraper checks the options, and makes no request. It takes those that say how to load and read a page, and Router, Retries
// and Login. It does not read robots.txt, and goes to any address that it is given. With Load.Browser.Shared it is cheap to make.
func NewScraper(ctx context.Context, opts Options) (*Scraper, error) {
	opts.Download, opts.DownloadDir, opts.IgnoreRobots = nil, "", true
	c, err := build(opts, func(c *Crawler) error {
		c.settings.LoggedIn = hasLogin(c.options)
		if err := c.openLoader(ctx); err != nil {
			return err
		}
		return c.openArchive(ctx, false, false)
	})
	if err != nil {
		return nil, err
	}
	// Each start's host is known before any page, since one may lead to another.
	for _, url := range opts.StartURLs {
		if href, err := weburl.Resolve("", url); err == nil {
			c.loader.Identity().Trust(href)
		}
	}
	return &Scraper{c}, nil
}

// Scrape returns the record of a Request's page. Its label picks the route. Identity.Headers go to its host, as with load.Loader.Load.
func (s *Scraper) Scrape(ctx context.Context, request *extract.Request) (*Record, error) {
	request = request.Clone()
	href, err := weburl.Resolve("", request.URL)
	if err == nil {
		request.URL = s.crawler.loader.Identity().TrustUnlessListed(href)
		var completed *extract.Request
		if completed, err = visit.Complete(request, "", false); err == nil {
			return s.load(ctx, completed, nil)
		}
	}
	request.URL = weburl.Mask(request.URL)
	return s.scrape(ctx, request, visit.Offline, func(live.Spec) (*pageload.Page, error) { return nil, err })
}

// Saved returns the record of saved HTML, whose scripts are never run. The Request's URL names it in the record and in warnings.
// baseURL is where it was published, or "". With Markdown, it may also be a PDF or another file.
func (s *Scraper) Saved(ctx context.Context, html io.Reader, request *extract.Request, baseURL string) (*Record, error) {
	body, err := s.crawler.loader.ReadDocument(html)
	return s.scrape(ctx, request, visit.Offline, func(spec live.Spec) (*pageload.Page, error) {
		if err != nil {
			return nil, err
		}
		return s.crawler.loader.SavedFile(ctx, body, request.URL, baseURL, spec)
	})
}

// Folder returns the record of a built app's front page. The Request's URL is where the app is published, or "".
func (s *Scraper) Folder(ctx context.Context, dir string, request *extract.Request) (*Record, error) {
	server, err := folder.Serve(dir, request.URL)
	if err != nil {
		return s.scrape(ctx, request, visit.Offline, func(live.Spec) (*pageload.Page, error) { return nil, err })
	}
	defer server.Close()
	request = request.Clone()
	request.URL, request.Method = server.URL(), http.MethodGet
	return s.load(ctx, request, server)
}

// Close stops the browser, unless it is shared, and finishes the archive.
func (s *Scraper) Close() error { return s.crawler.Close() }

func (s *Scraper) load(ctx context.Context, request *extract.Request, mount *folder.Server) (*Record, error) {
	return s.scrape(ctx, request, visit.Alone, func(spec live.Spec) (*pageload.Page, error) {
		return s.crawler.loader.LoadOnce(ctx, pageload.Visit{Request: request, Spec: spec}, mount)
	})
}

type opener = func(live.Spec) (*pageload.Page, error)

func (s *Scraper) scrape(ctx context.Context, request *extract.Request, purpose visit.Purpose, open opener) (*Record, error) {
	record, err := s.crawler.visitor.VisitAlone(ctx, visit.Single{Request: request, Purpose: purpose, Open: open})
	if err != nil {
		s.crawler.brokeOff.Store(true)
	}
	return record, err
}
