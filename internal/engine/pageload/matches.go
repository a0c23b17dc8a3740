package pageload

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/selectors"
)

// savedURL stands in for the address of a saved page while a browser shows it. It is never requested.
const savedURL = "http://saved-page.invalid/"

// Matches is load.Page's MatchesWhile. wantsMore may be nil.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return p.noted(ctx, query{selector, attribute, attribute == ""}, wantsMore)
}

// Current is Matches for the page as it is now. It does not scroll or click, and yields values that repeat.
func (p *Page) Current(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.noted(ctx, query{selector, attribute, true}, nil)
}

// A query asks for one attribute of a selector's matches.
type query struct {
	selector  *selectors.Selector
	attribute string
	// current is false for links, which are gathered through scrolling and clicking, and count once each.
	current bool
}

// noted answers a query, and notes the answer in the Snapshot.
func (p *Page) noted(ctx context.Context, q query, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		if err := p.prepareFor(ctx, q.selector); err != nil {
			yield(selectors.Match{}, err)
			return
		}
		answer := p.snapshot.begin(q)
		count := 0
		for match, err := range p.answer(ctx, q, wantsMore) {
			if count++; err == nil && count > interact.MaxMatches {
				err = interact.ErrTooManyMatches
			}
			if err != nil {
				yield(selectors.Match{}, p.note(err))
				return
			}
			answer.add(match)
			match.Base, match.Value = p.mount.Published(match.Base), p.mount.Published(match.Value)
			if !yield(match, nil) {
				return
			}
		}
		answer.finish()
	}
}

func (p *Page) answer(ctx context.Context, q query, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	if p.live != nil && q.current {
		return p.live.Current(ctx, q.selector, q.attribute)
	}
	return p.matches(ctx, q.selector, q.attribute, wantsMore)
}

func (p *Page) prepareFor(ctx context.Context, selector *selectors.Selector) error {
	switch {
	case !selector.NeedsStyles() || !p.IsHTML():
	case p.saved:
		p.warnings = append(p.warnings, fmt.Sprintf("%s needs styles, and a saved page has only those written in it", selector))
	case p.live == nil:
		return p.loadInFull(ctx)
	}
	return nil
}

func (p *Page) matches(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	if p.live != nil {
		return p.live.Matches(ctx, selector, attribute, wantsMore)
	}
	return func(yield func(selectors.Match, error) bool) {
		if !p.IsHTML() {
			return
		}
		needsBrowser := selectors.ErrTooDeep
		if p.document != nil {
			needsBrowser = nil
			for match, err := range p.document.Matches(ctx, selector, attribute) {
				if errors.Is(err, selectors.ErrNeedsBrowser) {
					needsBrowser = err
				} else if !yield(match, err) {
					return
				}
			}
		}
		if needsBrowser == nil {
			return
		}
		if err := p.showInert(ctx); err != nil {
			yield(selectors.Match{}, fmt.Errorf("%w: %w", needsBrowser, err))
			return
		}
		for match, err := range p.inert.Matches(ctx, selector, attribute, nil) {
			if match.Base = p.ownBase(match.Base); !yield(match, err) {
				return
			}
		}
	}
}

func (p *Page) showInert(ctx context.Context) error {
	if p.inert != nil {
		return nil
	}
	if p.loader.render == Never {
		return errNoBrowser
	}
	contentType := "text/html"
	if p.document != nil {
		contentType += "; charset=" + p.document.Encoding()
	}
	plan := live.Plan{Spec: p.plan.Spec, Destination: tab.Destination{
		Request: fetch.Request{URL: p.plan.URL, MaxSize: p.plan.MaxSize}, Inert: true,
		Document: &fetch.Exchange{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: p.plan.Document.Body},
	}}
	if p.saved {
		plan.URL = savedURL
	}
	return DespiteLostBrowsers(func() (err error) {
		p.inert, err = p.loader.browser.Open(ctx, plan)
		return err
	})
}
