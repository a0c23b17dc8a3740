package linkcheck

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The names under which a record's data carries what a check needs. So that is stored and resumed with the page.
const referencesName, noFileName = "check.references", "check.no_file"

// noting returns a router that also saves each page's references. It does that last, so that they are no part of its content.
func (c *Checker) noting(router crawl.Router) crawl.Router {
	hasNoFile := func(page *crawl.Page) bool { return c.isStatic && page.Header().Get(folder.FallbackHeader) != "" }
	wrap := func(handler crawl.Handler) crawl.Handler {
		return func(ctx context.Context, page *crawl.Page) error {
			switch {
			case hasNoFile(page):
				// Its links are the front page's, and relative ones would lead ever deeper.
				return page.Save(noFileName, true)
			case handler == nil:
				return page.EnqueueLinks(ctx, extract.Options{})
			}
			return handler(ctx, page)
		}
	}
	routes := map[string]crawl.Handler{}
	for label, handler := range router.Routes {
		if handler == nil {
			handler = router.Default
		}
		routes[label] = wrap(handler)
	}
	finish := router.Finish
	router.Routes, router.Default = routes, wrap(router.Default)
	router.Finish = func(ctx context.Context, page *crawl.Page) error {
		if page.IsHTML() && page.StatusCode() < http.StatusBadRequest && !hasNoFile(page) {
			references, err := page.References(ctx)
			if err := cmp.Or(err, page.Save(referencesName, references)); err != nil {
				return err
			}
		}
		if finish == nil {
			return nil
		}
		return finish(ctx, page)
	}
	return router
}

// A page is what a check keeps of a record.
type page struct {
	URL, FinalURL, Source, Label string
	Title, Text, Error, Rendered string
	Status                       int
	IsStart, IsHTML, Incomplete  bool
	// LeadsTo is where a redirect, a refresh or a script led, if the page failed since that was out of the crawl's scope.
	LeadsTo string
	crawl.References
}

// pageOf takes the references out of the record.
func pageOf(r *crawl.Record) (*page, error) {
	p := &page{
		URL: r.URL, FinalURL: r.FinalURL, Source: r.Source, Label: r.Label, Title: r.Title, Text: r.Text, Error: r.Error, Rendered: r.Rendered,
		Status: r.StatusCode, IsStart: r.Depth == 0, Incomplete: r.Incomplete,
	}
	if r.Error != "" && len(r.Dropped) > 0 {
		p.LeadsTo = r.Dropped[0].URL
	}
	if r.Data[noFileName] != nil {
		p.Status = http.StatusNotFound
	}
	saved := r.Data[referencesName]
	delete(r.Data, referencesName)
	delete(r.Data, noFileName)
	if p.IsHTML = saved != nil; !p.IsHTML {
		return p, nil
	}
	encoded, err := json.Marshal(saved)
	if err != nil {
		return nil, err
	}
	return p, json.Unmarshal(encoded, &p.References)
}

// pointsTo returns the page's links and frames, and then its files.
func (p *page) pointsTo() []string {
	return slices.Concat(p.Links, p.Frames, p.Images, p.Media, p.Code)
}

// isWhole reports whether the page is HTML, and lacks nothing.
func (p *page) isWhole() bool { return p.IsHTML && !p.Incomplete }

// keyOf is the same for the URLs of one page.
func (c *Checker) keyOf(url string) string {
	return extract.Key(&extract.Request{URL: url}, c.options.Crawl.KeepFragments)
}

// withoutAnchor returns a URL less a fragment that does not name a page.
func (c *Checker) withoutAnchor(url string) string {
	if fragment := weburl.Split(url).Fragment; !isRoute(fragment) && !c.options.Crawl.KeepFragments {
		return strings.TrimSuffix(url, fragment)
	}
	return url
}

func isRoute(fragment string) bool {
	return strings.HasPrefix(fragment, "#/") || strings.HasPrefix(fragment, "#!")
}

// pageAt returns the crawled page with this key, or nil.
func (c *Checker) pageAt(key string) (*page, error) {
	encoded, err := c.pages.Get(key)
	if encoded == nil {
		return nil, err
	}
	p := new(page)
	return p, json.Unmarshal(encoded, p)
}

func (c *Checker) eachPage(do func(key string, p *page) error) error {
	for key, err := range c.pages.Keys() {
		var p *page
		if err == nil {
			p, err = c.pageAt(key)
		}
		if err == nil {
			err = do(key, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// visit loads a page in full.
func (c *Checker) visit(ctx context.Context, url, label string) (*page, error) {
	record, err := c.crawler.Visit(ctx, &extract.Request{URL: url, Method: http.MethodGet, Label: label})
	if err != nil {
		return nil, err
	}
	return pageOf(record)
}
