package pageload

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/selectors"
)

// Markdown returns the page's main content, or what content selects, less what without selects. Either may be nil.
func (p *Page) Markdown(ctx context.Context, content, without *selectors.Selector) (string, error) {
	for _, selector := range []*selectors.Selector{content, without} {
		if selector == nil {
			continue
		}
		if err := p.prepareFor(ctx, selector); err != nil {
			return "", err
		}
	}
	text, found, err := p.markdown(ctx, content, without)
	if err != nil {
		return "", p.note(err)
	}
	if content != nil && !found && p.IsHTML() {
		p.warnings = append(p.warnings, fmt.Sprintf("nothing matches Options.Content %s, so the Markdown is empty", content))
	}
	p.snapshot.noteMarkdown(content, without, text)
	return text, nil
}

func (p *Page) markdown(ctx context.Context, content, without *selectors.Selector) (text string, found bool, err error) {
	switch {
	case !p.IsHTML():
		return "", false, nil
	case p.live != nil:
		return p.markdownOf(ctx, p.live, content, without)
	}
	needsBrowser := selectors.ErrTooDeep
	if p.document != nil {
		text, found, needsBrowser = markdown.FromDocument(ctx, p.document, p.URL(), content, without)
		if !errors.Is(needsBrowser, selectors.ErrNeedsBrowser) {
			return text, found, needsBrowser
		}
	}
	if err := p.showInert(ctx); err != nil {
		return "", false, fmt.Errorf("%w: %w", needsBrowser, err)
	}
	return p.markdownOf(ctx, p.inert, content, without)
}

func (p *Page) markdownOf(ctx context.Context, shown *interact.Page, content, without *selectors.Selector) (text string, found bool, err error) {
	frames, err := shown.Frames(ctx, content, without)
	if err != nil {
		return "", false, err
	}
	for i := range frames {
		frames[i].Base = p.mount.Published(p.ownBase(frames[i].Base))
	}
	return markdown.FromFrames(frames, content != nil)
}

// ownBase undoes the address at which a browser shows a saved page.
func (p *Page) ownBase(base string) string {
	if strings.HasPrefix(base, savedURL) {
		return p.plan.URL
	}
	return base
}

// stylesMatter reports whether the page is to be read as it is drawn, and has styles that may hide some of it.
func (p *Page) stylesMatter() bool {
	if !p.plan.Spec.AsDrawn {
		return false
	}
	for n := range p.document.Root().Descendants() {
		// Without a browser, a class such as hidden is taken at its word, whether or not a sheet backs it.
		if n.DataAtom == atom.Style || element.Has(n, "class") || element.Has(n, "style") ||
			n.DataAtom == atom.Link && strings.Contains(strings.ToLower(element.Attr(n, "rel")), "stylesheet") {
			return true
		}
	}
	return false
}
