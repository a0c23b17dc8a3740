package crawl

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/feature/content"
	"github.com/yoink-browser/yoink/selectors"
)

// A Page is what a Handler works on. It is valid until the handler returns, and is not for concurrent use.
// Its text, content and HTML are those after the scrolling and clicking that the options ask for.
type Page struct {
	Request *extract.Request
	// Depth is the number of links from a start, by the shortest way known.
	Depth int

	visit   *visit.Visit
	loaded  *pageload.Page
	content content.Spec
	// handling ends when the handler is out of time.
	handling context.Context
}

// URL returns the page's address after any redirects.
func (p *Page) URL() string { return p.loaded.URL() }

// StatusCode returns the HTTP status.
func (p *Page) StatusCode() int { return p.loaded.Response().Status }

// Header returns the response's headers.
func (p *Page) Header() http.Header { return p.loaded.Response().Header }

// IsHTML reports whether the response is a page. Only Router.Finish gets one that is not.
func (p *Page) IsHTML() bool { return p.loaded.IsHTML() }

// Warnings returns what Options.Logger will be told of the page, as far as it has been read.
func (p *Page) Warnings() []string { return slices.Concat(p.visit.Warnings, p.loaded.Warnings()) }

// StepResults has a string for each of the route's steps: the one that a Script has returned, or "".
func (p *Page) StepResults() []string { return slices.Clone(p.loaded.StepResults()) }

// Meta returns the content of each meta element, by its name or property in lower case.
func (p *Page) Meta(ctx context.Context) (map[string][]string, error) {
	read, err := p.loaded.Content(ctx)
	values := map[string][]string{}
	for _, meta := range read.Meta {
		name := strings.ToLower(meta[0])
		values[name] = append(values[name], strings.TrimSpace(meta[1]))
	}
	return values, err
}

// Body asks for the URL again with GET, since only a page's body is downloaded. Load.MaxPageSize limits it.
func (p *Page) Body(ctx context.Context) ([]byte, error) {
	return p.visit.Loader.Body(ctx, p.URL(), p.visit.Load.Guard)
}

// Content returns the title, text and metadata that the record gets.
func (p *Page) Content(ctx context.Context) (browser.Content, error) {
	if err := p.loaded.Unfold(ctx); err != nil {
		return browser.Content{}, err
	}
	read, err := p.loaded.Content(ctx)
	return browser.Content{Title: read.Title, Text: read.Text, Metadata: read.Metadata()}, err
}

// Markdown returns the page's main content, or the parts that its Spec or the options choose.
func (p *Page) Markdown(ctx context.Context) (string, error) {
	return p.content.MarkdownOf(ctx, p.loaded)
}

// HTML returns the page's markup, after its scripts if it is rendered.
func (p *Page) HTML(ctx context.Context) (string, error) {
	if err := p.loaded.Unfold(ctx); err != nil {
		return "", err
	}
	return p.loaded.HTML(ctx)
}

// Tab returns a context on which chromedp's actions run in the page's tab. The page is loaded in full if it has not been.
// The context ends when the handler is out of time.
func (p *Page) Tab(ctx context.Context) (context.Context, error) {
	lent, err := p.loaded.Tab(ctx)
	if err != nil {
		return nil, err
	}
	lent, cancel := context.WithCancel(lent)
	context.AfterFunc(p.handling, cancel)
	return lent, nil
}

// Screenshot is browser.Page's. The page is loaded in full if it has not been.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error) {
	return p.loaded.Screenshot(ctx, selector, attribute, kept)
}

// Matches yields the attribute of each selected element as it is written, or with an empty attribute their text.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		// A selection of an attribute scrolls and clicks by itself, and sees each step.
		if attribute == "" {
			if err := p.loaded.Unfold(ctx); err != nil {
				yield(selectors.Match{}, err)
				return
			}
		}
		p.loaded.Matches(ctx, selector, attribute, nil)(yield)
	}
}

// Text returns the text of the selector's first match, and whether there is one.
func (p *Page) Text(ctx context.Context, selector string) (text string, found bool, err error) {
	parsed, err := selectors.Parse(selector)
	if err != nil {
		return "", false, err
	}
	for match, err := range p.Matches(ctx, parsed, "") {
		return match.Value, err == nil, err
	}
	return "", false, nil
}

// Save puts a value, as its JSON, in the record's data.
func (p *Page) Save(name string, value any) error { return p.visit.Save(name, value) }

// ExtractLinks returns the page's links that pass opts and the crawl's filter. It enqueues none.
func (p *Page) ExtractLinks(ctx context.Context, opts extract.Options) ([]*extract.Request, error) {
	return p.visit.ExtractLinks(ctx, opts)
}

// EnqueueLinks queues the page's links that pass opts and the crawl's rules. opts.Limit counts those that are new to the queue.
func (p *Page) EnqueueLinks(ctx context.Context, opts extract.Options) error {
	return p.visit.EnqueueLinks(ctx, opts)
}

// AddOptions narrow what AddRequests queues.
type AddOptions struct {
	// Strategy is measured from the page, and defaults to filters.All.
	Strategy filters.Strategy
	Filter   filters.Filter
	// Limit is the most Requests that may be new to the queue. 0 means no limit.
	Limit int
}

// AddRequests queues the Requests that pass opts and the crawl's rules. A relative URL is resolved
// against the page's, and a missing method, key or source is filled in.
func (p *Page) AddRequests(ctx context.Context, requests []*extract.Request, opts AddOptions) error {
	if err := (extract.Options{Strategy: opts.Strategy, Limit: opts.Limit}).Validate(); err != nil {
		return err
	}
	v, batch := p.visit, &visit.Batch{Batch: store.Batch{Limit: opts.Limit}}
	v.ChoseLinks = true
	link := visit.Link{Home: p.URL(), Strategy: cmp.Or(opts.Strategy, filters.All), Filter: opts.Filter}
	for _, given := range requests {
		var err error
		if link.Request, err = visit.Complete(given, p.URL(), v.KeepFragments); err != nil {
			return err
		}
		if _, err := v.Follow(ctx, batch, link); err != nil {
			return err
		}
	}
	v.Found = append(v.Found, batch)
	return nil
}
