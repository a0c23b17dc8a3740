package load

import (
	"context"
	"iter"
	"net/http"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/selectors"
)

// A Page is a loaded page, whichever way it came. It is an extract.Page, and belongs to one goroutine at a time.
type Page struct {
	page   *pageload.Page
	folder *folder.Server
}

func wrap(page *pageload.Page, server *folder.Server, err error) (*Page, error) {
	if err != nil {
		_ = server.Close() // err says more
		return nil, err
	}
	return &Page{page, server}, nil
}

// URL returns the page's address after any redirects, or "" for a saved page.
func (p *Page) URL() string { return p.page.URL() }

// StatusCode returns the HTTP status. A saved page has 200.
func (p *Page) StatusCode() int { return p.page.Response().Status }

// Header returns the response's headers.
func (p *Page) Header() http.Header { return p.page.Response().Header }

// IsHTML is false for a response with no content, or with content of another kind, which is not downloaded.
func (p *Page) IsHTML() bool { return p.page.IsHTML() }

// Rendered says how the page was read: "load" in full, "http" without a browser, or "in-app" inside a loaded app.
func (p *Page) Rendered() string { return string(p.page.Rendered()) }

// Incomplete reports whether something that could have drawn links failed or was given up on. Warnings says what.
func (p *Page) Incomplete() bool { return p.page.Incomplete() }

// Warnings says why links may be missing or wrong.
func (p *Page) Warnings() []string { return p.page.Warnings() }

// Content returns the page's title, text and metadata, as they were when it was first called.
func (p *Page) Content(ctx context.Context) (browser.Content, error) {
	read, err := p.page.Content(ctx)
	return browser.Content{Title: read.Title, Text: read.Text, Metadata: read.Metadata()}, err
}

// HTML returns the page's markup, after its scripts if it is rendered.
func (p *Page) HTML(ctx context.Context) (string, error) { return p.page.HTML(ctx) }

// Markdown returns the page's main content, or else what content selects, less what without selects. Either may be nil.
// If the page is not rendered, only the styles that are written in it can hide anything.
func (p *Page) Markdown(ctx context.Context, content, without *selectors.Selector) (string, error) {
	return p.page.Markdown(ctx, content, without)
}

// Matches yields the attribute of each element that the selector picks, or with an empty attribute their text.
// On a page that is not rendered, a selector that only a browser answers rightly opens it in one, with its
// scripts and network blocked.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.page.Matches(ctx, selector, attribute, nil)
}

// MatchesWhile is Matches, but it scrolls and clicks only while wantsMore returns true.
func (p *Page) MatchesWhile(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return p.page.Matches(ctx, selector, attribute, wantsMore)
}

// Tab returns a context on which chromedp's actions run in the page's tab. The page is loaded in full if it has not been.
func (p *Page) Tab(ctx context.Context) (context.Context, error) { return p.page.Tab(ctx) }

// Screenshot is browser.Page's.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error) {
	return p.page.Screenshot(ctx, selector, attribute, kept)
}

// Hints is browser.Page's. A page that is not rendered can only show a login form.
func (p *Page) Hints(ctx context.Context) ([]string, error) { return p.page.Hints(ctx) }

// Close frees the page's tab, if it has one.
func (p *Page) Close() error {
	p.page.Close()
	return p.folder.Close()
}
