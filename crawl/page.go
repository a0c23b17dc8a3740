package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/enough"
	"github.com/yoink-browser/yoink/load"
	"github.com/yoink-browser/yoink/selectors"
)

// A Page is what a Handler works on. It is valid until the handler returns, and is not for concurrent use.
type Page struct {
	Request *extract.Request
	// Depth is the number of links from a start, by the shortest way known.
	Depth int

	loaded *load.Page
	step   *step
	out    *outcome
	// listed has the keys of the record's links.
	listed map[string]bool
}

// URL returns the page's address after any redirects.
func (p *Page) URL() string { return p.loaded.URL() }

// StatusCode returns the HTTP status.
func (p *Page) StatusCode() int { return p.loaded.StatusCode() }

// Header returns the response's headers.
func (p *Page) Header() http.Header { return p.loaded.Header() }

// Content returns the title, text and metadata that the record gets.
func (p *Page) Content(ctx context.Context) (browser.Content, error) { return p.loaded.Content(ctx) }

// Tab returns a context on which chromedp's actions run in the page's tab. The page is loaded in full if it has not been.
func (p *Page) Tab(ctx context.Context) (context.Context, error) { return p.loaded.Tab(ctx) }

// Screenshot is browser.Page's. The page is loaded in full if it has not been.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error) {
	return p.loaded.Screenshot(ctx, selector, attribute, kept)
}

// Matches yields the attribute of each selected element as it is written, or with an empty attribute their text.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.loaded.Matches(ctx, selector, attribute)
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
func (p *Page) Save(name string, value any) error {
	encoded, err := encode(value)
	if err != nil {
		return fmt.Errorf("saving %q: %w", name, err)
	}
	if p.out.record.Data == nil {
		p.out.record.Data = map[string]any{}
	}
	p.out.record.Data[name] = json.RawMessage(encoded)
	return nil
}

// ExtractLinks returns the page's links that pass opts and the crawl's filter. It enqueues none.
func (p *Page) ExtractLinks(ctx context.Context, opts extract.Options) ([]*extract.Request, error) {
	return extract.Links(ctx, p.loaded, p.observed(opts))
}

// EnqueueLinks queues the page's links that pass opts and the crawl's rules. opts.Limit counts those that are new to the queue.
func (p *Page) EnqueueLinks(ctx context.Context, opts extract.Options) error {
	if err := opts.Validate(); err != nil {
		return err
	}
	batch := found{Batch: store.Batch{Limit: opts.Limit}}
	opts.Limit = 0
	opts = p.observed(opts)
	ctx, drawNoMore := enough.With(ctx)
	fresh := 0
	for request, err := range extract.All(ctx, p.loaded, opts) {
		if err != nil {
			return err
		}
		if reason := p.step.scope.judge(ctx, request); reason != "" {
			opts.OnDrop(extract.Drop{Request: request, Reason: reason})
			continue
		}
		if err := batch.add(errand{Request: request, Strategy: opts.Strategy}); err != nil {
			return err
		}
		if fresh >= batch.Limit {
			continue
		}
		queued, err := p.step.isQueued(ctx, request.UniqueKey)
		if err != nil {
			return err
		}
		if !queued {
			if fresh++; fresh == batch.Limit {
				drawNoMore()
			}
		}
	}
	p.out.found = append(p.out.found, batch)
	return nil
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
	opts.Strategy, opts.Filter = cmp.Or(opts.Strategy, filters.All), p.withCrawlFilter(opts.Filter)
	batch := found{Batch: store.Batch{Limit: opts.Limit}}
	for _, given := range requests {
		request, err := complete(given, p.URL(), p.step.options.KeepFragments)
		if err != nil {
			return err
		}
		if reason := p.step.scope.judgeFrom(ctx, p.URL(), request, opts.Strategy, opts.Filter); reason != "" {
			p.out.drop(request.URL, reason)
		} else if err := batch.add(errand{Request: request, Strategy: opts.Strategy}); err != nil {
			return err
		}
	}
	p.out.found = append(p.out.found, batch)
	return nil
}

func (p *Page) withCrawlFilter(own filters.Filter) filters.Filter {
	if own == nil {
		return p.step.options.Filter
	}
	return filters.CombinedFilter{Domain: own, URL: p.step.options.Filter}
}

// observed adds the crawl's defaults to opts, and has the record take note of each link and each drop.
func (p *Page) observed(opts extract.Options) extract.Options {
	crawl := p.step.options
	opts.Strategy, opts.Filter = cmp.Or(opts.Strategy, crawl.Strategy), p.withCrawlFilter(opts.Filter)
	opts.KeepFragments = opts.KeepFragments || crawl.KeepFragments
	transform, onDrop := opts.Transform, opts.OnDrop
	if p.listed == nil {
		p.listed = map[string]bool{}
	}
	opts.Transform = func(request *extract.Request) error {
		if !p.listed[request.UniqueKey] {
			p.listed[request.UniqueKey] = true
			p.out.record.Links = append(p.out.record.Links, request.URL)
		}
		if transform == nil {
			return nil
		}
		return transform(request)
	}
	opts.OnDrop = func(drop extract.Drop) {
		p.out.drop(drop.Request.URL, drop.Reason)
		if onDrop != nil {
			onDrop(drop)
		}
	}
	return opts
}
