package extract

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"net/http"

	"github.com/yoink-browser/yoink/selectors"
)

// A Page is what links are taken from: a tab of the browser, or a parsed HTML document.
type Page interface {
	// URL returns the page's final URL, or "" for a saved page that has none.
	URL() string
	// Matches yields, in page order, the attribute of each selected element that has it.
	Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error]
}

// Links returns the page's links as Requests, in page order.
func Links(ctx context.Context, page Page, opts Options) ([]*Request, error) {
	var requests []*Request
	for r, err := range All(ctx, page, opts) {
		if err != nil {
			return nil, err
		}
		requests = append(requests, r)
	}
	return requests, nil
}

// All yields what Links returns, as the page gives it. An error is the last thing yielded.
//
// It stops reading the page when the caller stops, or at the limit. With OnDrop, the limit only stops a live page
// from scrolling or clicking for more, and the links that it already has are still reported.
func All(ctx context.Context, page Page, opts Options) iter.Seq2[*Request, error] {
	return func(yield func(*Request, error) bool) {
		p, err := opts.compile()
		if err == nil {
			err = newExtraction(p, page.URL()).run(ctx, page, func(r *Request) bool { return yield(r, nil) })
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// An extraction is one pass over one page.
type extraction struct {
	plan
	source   string
	resolver resolver
	scope    scope
	seen     map[string]struct{}
	kept     int
}

func newExtraction(p plan, pageURL string) *extraction {
	return &extraction{
		plan:     p,
		source:   cmp.Or(pageURL, p.BaseURL),
		resolver: newResolver(p.BaseURL, pageURL),
		scope:    newScope(p.Options, pageURL),
		seen:     map[string]struct{}{},
	}
}

func (x *extraction) run(ctx context.Context, page Page, keep func(*Request) bool) error {
	for m, err := range x.matches(ctx, page) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, c := range candidates(m.Attribute, m.Value) {
			r, reason, err := x.process(c, &m)
			if err != nil {
				return err
			}
			if reason != "" {
				if x.OnDrop != nil {
					x.OnDrop(Drop{Request: r, Reason: reason})
				}
				continue
			}
			x.kept++
			if !keep(r) || x.full() && x.OnDrop == nil {
				return nil
			}
		}
	}
	return nil
}

// A growingPage can scroll or click for more matches, and be told when to stop.
type growingPage interface {
	MatchesWhile(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error]
}

func (x *extraction) matches(ctx context.Context, page Page) iter.Seq2[selectors.Match, error] {
	if growing, is := page.(growingPage); is {
		return growing.MatchesWhile(ctx, x.selector, x.Attribute, func() bool { return !x.full() })
	}
	return page.Matches(ctx, x.selector, x.Attribute)
}

func (x *extraction) full() bool { return x.Limit > 0 && x.kept == x.Limit }

// process takes one link through the steps, and returns the reason if one of them drops it.
func (x *extraction) process(c candidate, m *selectors.Match) (*Request, Reason, error) {
	r := &Request{
		URL: c.value, Method: http.MethodGet, Headers: http.Header{}, Label: x.Label,
		UserData: bytes.Clone(x.userData), Text: m.Text, Rel: m.Rel, Cues: m.Cues, Source: x.source,
	}
	if c.malformed {
		return r, ReasonInvalid, nil
	}
	href, reason := x.resolver.resolve(c.value, m)
	if reason != "" {
		return r, reason, nil
	}
	r.URL, r.UniqueKey = href, urlKey(href, x.KeepFragments)
	if x.Transform != nil {
		var err error
		if r, reason, err = x.transform(r, m); reason != "" || err != nil {
			return r, reason, err
		}
	}
	if reason := x.scope.judge(r.URL); reason != "" {
		return r, reason, nil
	}
	if _, ok := x.seen[r.UniqueKey]; ok {
		return r, ReasonDuplicate, nil
	}
	x.seen[r.UniqueKey] = struct{}{}
	if x.full() {
		return r, ReasonLimit, nil
	}
	return r, "", nil
}
