package load

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/selectors"
)

// savedURL stands in for the address of a saved page while a browser shows it. It is never requested.
const savedURL = "http://saved-page.invalid/"

// Matches yields the attribute of each element that the selector picks, or with an empty attribute their text.
// On a page that is not rendered, a selector that only a browser answers rightly opens it in one, with its
// scripts and network blocked.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		if err := p.prepareFor(ctx, selector); err != nil {
			yield(selectors.Match{}, err)
			return
		}
		answer := p.reading.begin(selector, attribute)
		count := 0
		for match, err := range p.matches(ctx, selector, attribute) {
			if count++; err == nil && count > visit.MaxMatches {
				err = visit.ErrTooManyMatches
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

func (p *Page) matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	if p.live != nil {
		return p.live.Matches(ctx, selector, attribute)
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
		for match, err := range p.inert.Matches(ctx, selector, attribute) {
			if strings.HasPrefix(match.Base, savedURL) {
				match.Base = ""
			}
			if !yield(match, err) {
				return
			}
		}
	}
}

func (p *Page) showInert(ctx context.Context) error {
	if p.inert != nil {
		return nil
	}
	if p.loader.options.Render == Never {
		return errNoBrowser
	}
	contentType := "text/html"
	if p.document != nil {
		contentType += "; charset=" + p.document.Encoding()
	}
	plan := visit.Plan{
		URL: p.plan.URL, Inert: true, MaxSize: p.plan.MaxSize,
		Document: &visit.Document{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: p.plan.Document.Body},
	}
	if p.saved {
		plan.URL = savedURL
	}
	return despiteLostBrowsers(func() (err error) {
		p.inert, err = p.loader.openTab(ctx, &plan)
		return err
	})
}
