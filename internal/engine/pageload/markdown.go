package pageload

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/selectors"
)

// Markdown returns the page's main content, or what content selects, less what without selects. Either may be nil.
func (p *Page) Markdown(ctx context.Context, content, without *selectors.Selector) (string, error) {
	result, err := p.MarkdownResult(ctx, content, without)
	return result.Text, err
}

// MarkdownResult is Markdown, in each of its forms.
func (p *Page) MarkdownResult(ctx context.Context, content, without *selectors.Selector) (markdown.Result, error) {
	for _, selector := range []*selectors.Selector{content, without} {
		if selector == nil {
			continue
		}
		if err := p.prepareFor(ctx, selector); err != nil {
			return markdown.Result{}, err
		}
	}
	result, err := p.markdown(ctx, content, without)
	if err != nil {
		return result, p.note(err)
	}
	if content != nil && !result.Found && p.IsHTML() {
		p.warnings = append(p.warnings, fmt.Sprintf("nothing matches Options.Content %s, so the Markdown is empty", content))
	}
	p.snapshot.noteMarkdown(content, without, result.Text)
	return result, nil
}

// MainContent is the Dated Markdown of a page whose record is to have none. It does nothing to the page, and starts no browser.
// It is "" if the page can't be converted, which does not fail the page.
func (p *Page) MainContent(ctx context.Context) string {
	ctx, cancel := p.conversionLimit(ctx)
	defer cancel()
	var result markdown.Result
	if document := p.staticDocument(ctx); document != nil {
		result, _ = markdown.FromDocument(ctx, document, p.URL(), nil, nil)
	} else if p.live != nil {
		frames, err := p.live.CurrentFrames(ctx, nil, nil)
		if p.note(err) == nil {
			result, _ = p.convertFrames(ctx, frames, false)
		}
	}
	return result.Dated
}

// UnstyledContent is the MainContent of a page that is in the browser though it has nothing to run. For any other it is "".
func (p *Page) UnstyledContent(ctx context.Context) string {
	if p.live == nil {
		return ""
	}
	ctx, cancel := p.conversionLimit(ctx)
	defer cancel()
	var result markdown.Result
	if document := p.staticDocument(ctx); document != nil {
		result, _ = markdown.FromDocument(ctx, document, p.URL(), nil, nil)
	}
	return result.Dated
}

// staticDocument returns the page's markup if Auto could read that with no browser, so that a browser gives the same hash. It may be nil.
func (p *Page) staticDocument(ctx context.Context) *selectors.Document {
	if p.live == nil {
		return p.document
	}
	if served := p.plan.Document; served == nil && p.loader.render != Always || served != nil && content.HasScript(served.Body) {
		return nil
	}
	markup, err := p.live.HTML(ctx)
	if p.note(err) != nil || content.HasScript([]byte(markup)) {
		return nil
	}
	document, err := selectors.ParseHTML(strings.NewReader(markup), p.URL(), "text/html; charset=utf-8")
	if err != nil {
		return nil
	}
	if activity := content.Inspect(document.Root(), p.URL()); activity.Runs || activity.Embeds {
		return nil
	}
	return document
}

var wholeBody, _ = selectors.Parse("body") // it is valid

func (p *Page) markdown(ctx context.Context, content, without *selectors.Selector) (result markdown.Result, err error) {
	// A file has no menus around its content.
	if content == nil && p.Converted() != nil {
		content = wholeBody
	}
	switch {
	case !p.IsHTML():
		return result, nil
	case p.live != nil:
		return p.markdownOf(ctx, p.live, content, without)
	}
	needsBrowser := selectors.ErrTooDeep
	if p.document != nil {
		limited, cancel := p.conversionLimit(ctx)
		defer cancel()
		result, needsBrowser = markdown.FromDocument(limited, p.document, p.URL(), content, without)
		if !errors.Is(needsBrowser, selectors.ErrNeedsBrowser) {
			return result, needsBrowser
		}
	}
	if err := p.showInert(ctx); err != nil {
		return result, fmt.Errorf("%w: %w", needsBrowser, err)
	}
	return p.markdownOf(ctx, p.inert, content, without)
}

func (p *Page) markdownOf(ctx context.Context, shown *interact.Page, content, without *selectors.Selector) (result markdown.Result, err error) {
	frames, err := shown.Frames(ctx, content, without)
	frames = p.passed.With(frames)
	if err != nil {
		return result, err
	}
	return p.convertFrames(ctx, frames, content != nil)
}

func (p *Page) convertFrames(ctx context.Context, frames []markdown.Frame, chosen bool) (markdown.Result, error) {
	p.publishBases(frames)
	ctx, cancel := p.conversionLimit(ctx)
	defer cancel()
	return markdown.FromFrames(ctx, frames, chosen)
}

// publishBases gives the frames the addresses that a record has.
func (p *Page) publishBases(frames []markdown.Frame) {
	for i := range frames {
		frames[i].Base = p.mount.Published(p.ownBase(frames[i].Base))
	}
}

func (p *Page) conversionLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := p.plan.Spec.Timeout
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took more than %v (%w)", timeout, fetch.ErrTimeout))
}

// ownBase undoes the address at which a browser shows a saved page.
func (p *Page) ownBase(base string) string {
	if strings.HasPrefix(base, savedURL) {
		return p.plan.URL
	}
	return base
}
