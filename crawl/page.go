package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"slices"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/selectors"
)

// A Page is what a Handler works on. It is valid until the handler returns, and is not for concurrent use.
// Its text, content and HTML are those after the scrolling and clicking that the options ask for.
type Page struct {
	Request *extract.Request
	// Depth is the number of links from a start, by the shortest way known.
	Depth int

	loaded *pageload.Page
	spec   *pageSpec
	guard  fetch.Guard
	// contentRead is set once the record has its Markdown and fields.
	contentRead bool
	// handling ends when the handler is out of time.
	handling context.Context
	isStart  bool
	step     *step
	out      *findings
	// listed has the keys of the record's links.
	listed map[string]bool
	// selected has every link that the hook has let through, repeats included.
	selected []*extract.Request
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
func (p *Page) Warnings() []string { return slices.Concat(p.out.warnings, p.loaded.Warnings()) }

// Body asks for the URL again with GET, since only a page's body is downloaded. Load.MaxPageSize limits it.
func (p *Page) Body(ctx context.Context) ([]byte, error) {
	return p.step.loader.Body(ctx, p.URL(), p.guard)
}

// Content returns the title, text and metadata that the record gets.
func (p *Page) Content(ctx context.Context) (browser.Content, error) {
	if err := p.loaded.Unfold(ctx); err != nil {
		return browser.Content{}, err
	}
	read, err := p.loaded.Content(ctx)
	return browser.Content{Title: read.Title, Text: read.Text, Metadata: read.Metadata()}, err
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
	p.out.shaped = true
	return extract.Links(ctx, linkSource{p, func() bool { return true }}, p.observed(opts))
}

// EnqueueLinks queues the page's links that pass opts and the crawl's rules. opts.Limit counts those that are new to the queue.
func (p *Page) EnqueueLinks(ctx context.Context, opts extract.Options) error {
	if err := opts.Validate(); err != nil {
		return err
	}
	p.out.shaped = p.out.shaped || p.step.shapesLinks(opts)
	batch := found{Batch: store.Batch{Limit: opts.Limit}}
	opts.Limit = 0
	opts, err := p.withoutNofollow(ctx, p.observed(opts))
	if err != nil {
		return err
	}
	fresh := 0
	source := linkSource{p, func() bool { return batch.Limit == 0 || fresh < batch.Limit }}
	for request, err := range extract.All(ctx, source, opts) {
		if err != nil {
			return err
		}
		if reason := p.step.scope.Judge(ctx, request); reason != "" {
			opts.OnDrop(extract.Drop{Request: request, Reason: reason})
			continue
		}
		if err := batch.add(queued{Request: request, Strategy: opts.Strategy, SourceText: p.out.textLength}); err != nil {
			return err
		}
		if fresh >= batch.Limit {
			continue
		}
		known, err := p.step.isQueued(ctx, request.UniqueKey)
		if err != nil {
			return err
		}
		if !known {
			fresh++
		}
	}
	p.out.found = append(p.out.found, batch)
	return nil
}

// A linkSource is a page that scrolls and clicks only while both the crawl and package extract want more.
type linkSource struct {
	*Page
	wantsMore func() bool
}

func (s linkSource) MatchesWhile(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return s.loaded.Matches(ctx, selector, attribute, func() bool { return s.wantsMore() && wantsMore() })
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
	p.out.shaped = true
	opts.Strategy, opts.Filter = cmp.Or(opts.Strategy, filters.All), p.withCrawlFilter(opts.Filter)
	batch := found{Batch: store.Batch{Limit: opts.Limit}}
	for _, given := range requests {
		request, err := complete(given, p.URL(), p.step.options.KeepFragments)
		if err != nil {
			return err
		}
		if reason := p.step.scope.JudgeFrom(ctx, p.URL(), request, opts.Strategy, opts.Filter); reason != "" {
			p.out.drop(request.URL, reason)
		} else if err := batch.add(queued{Request: request, Strategy: opts.Strategy, SourceText: p.out.textLength}); err != nil {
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
		if transform != nil {
			if err := transform(request); err != nil {
				return err
			}
		}
		p.selected = append(p.selected, request)
		return nil
	}
	opts.OnDrop = func(drop extract.Drop) {
		p.out.drop(drop.Request.URL, drop.Reason)
		if onDrop != nil {
			onDrop(drop)
		}
	}
	return opts
}
