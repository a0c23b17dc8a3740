package load

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/selectors"
)

// The values of Page.Rendered.
const (
	viaHTTP = "http"
	viaLoad = "load"
	viaApp  = "in-app"
)

var errNoBrowser = errors.New("this needs a browser, and --render never allows none")

// A Page is a loaded page, whichever way it came. It is an extract.Page, and belongs to one goroutine at a time.
type Page struct {
	loader    *Loader
	mount     *folder.Server
	ownsMount bool
	// plan has the document, if plain HTTP fetched it.
	plan     visit.Plan
	label    string
	rendered string
	saved    bool
	// turn is visit.Terms.Turn.
	turn int

	// document is nil if the browser fetched the page, or if the response was no page.
	document *selectors.Document
	activity content.Activity
	// live and report are set if the page is rendered. inert shows document for selectors that need a browser.
	live, inert *browser.Page
	report      *visit.Report

	content  *browser.Content
	warnings []string
	// reading, if it is set, notes what is read, for comparing with another way of loading the page.
	reading *reading
	// guess is set while the page's shortcut has yet to be checked.
	guess *guess
	// refuted is set when a full load has shown that what was read from the guess is wrong.
	refuted bool
	// lost is set if the browser died under the page, whatever the reader made of the error.
	lost bool
}

// URL returns the page's address after any redirects, or "" for a saved page.
func (p *Page) URL() string {
	url := p.plan.URL
	if p.live != nil {
		// A plain fragment that the page adds by itself only tracks its scrolling, and differs from load to load.
		fragment, added := strings.CutPrefix(p.live.URL(), url+"#")
		if !added || strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
			url = p.live.URL()
		}
	}
	return p.mount.Published(url)
}

func (p *Page) response() *visit.Document {
	if p.live != nil {
		return &p.report.Document
	}
	return p.plan.Document
}

// StatusCode returns the HTTP status. A saved page has 200.
func (p *Page) StatusCode() int { return p.response().Status }

// Header returns the response's headers.
func (p *Page) Header() http.Header { return p.response().Header }

// IsHTML is false for a response with no content, or with content of another kind, which is not downloaded.
func (p *Page) IsHTML() bool {
	if p.live != nil {
		return p.report.IsPage
	}
	return len(p.plan.Document.Body) > 0
}

// Rendered says how the page was read: "load" in full, "http" without a browser, or "in-app" inside a loaded app.
func (p *Page) Rendered() string { return p.rendered }

// Incomplete reports whether something that could have drawn links was given up on. Warnings says what.
func (p *Page) Incomplete() bool { return p.live != nil && p.report.Incomplete }

// Warnings says why links may be missing or wrong.
func (p *Page) Warnings() []string {
	if p.live != nil {
		return append(p.live.Warnings(), p.warnings...)
	}
	return p.warnings
}

// Content returns the page's title, text and metadata, as they were when it was first called.
func (p *Page) Content(ctx context.Context) (browser.Content, error) {
	if p.content != nil {
		return *p.content, nil
	}
	read := content.Content{}
	if p.live == nil && p.document != nil {
		read = content.Read(p.document.Root())
	}
	found := browser.Content{Title: read.Title, Text: read.Text, Metadata: read.Metadata()}
	if p.live != nil {
		var err error
		if found, err = p.live.Content(ctx); err != nil {
			return found, p.note(err)
		}
	}
	p.content = &found
	return found, nil
}

// HTML returns the page's markup, after its scripts if it is rendered.
func (p *Page) HTML(ctx context.Context) (string, error) {
	if p.live != nil {
		markup, err := p.live.HTML(ctx)
		return markup, p.note(err)
	}
	var markup strings.Builder
	if p.document == nil {
		return "", nil
	}
	err := html.Render(&markup, p.document.Root())
	return markup.String(), err
}

// Tab returns a context on which chromedp's actions run in the page's tab. The page is loaded in full if it has not been.
func (p *Page) Tab(ctx context.Context) (context.Context, error) {
	if err := p.loadInFull(ctx); err != nil {
		return nil, err
	}
	// The page can now be changed in ways that no other loading of it would repeat.
	p.reading = nil
	if p.live == nil {
		return p.inert.Tab(), nil
	}
	return p.live.Tab(), nil
}

// Screenshot is browser.Page's.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error) {
	if !p.IsHTML() {
		return nil, errors.New("the response is not a page, so there is nothing to show")
	}
	if err := p.loadInFull(ctx); err != nil {
		return nil, err
	}
	if p.live == nil {
		return p.inert.Screenshot(ctx, selector, attribute, kept)
	}
	return p.live.Screenshot(ctx, selector, attribute, kept)
}

// Hints is browser.Page's. A page that is not rendered can only show a login form.
func (p *Page) Hints(ctx context.Context) ([]string, error) {
	if p.live != nil {
		hints, err := p.live.Hints(ctx)
		return hints, p.note(err)
	}
	if p.document != nil && !p.saved && content.HasLoginForm(p.document.Root()) {
		return []string{visit.LoginHint}, nil
	}
	return nil, nil
}

// loadInFull leaves the page with a tab: a live one, or for a saved page an inert one.
func (p *Page) loadInFull(ctx context.Context) error {
	switch {
	case p.saved:
		return p.showInert(ctx)
	case p.loader.options.Render == Never:
		return errNoBrowser
	case p.guess != nil:
		return p.note(p.check(ctx))
	case p.live == nil:
		return p.note(p.render(ctx, p.plan))
	}
	return nil
}

func (p *Page) note(err error) error {
	p.lost = p.lost || errors.Is(err, visit.ErrBrowserLost)
	return err
}

func (p *Page) closeTabs() {
	for _, tab := range []*browser.Page{p.live, p.inert} {
		if tab != nil {
			_ = tab.Close() // it never fails
		}
	}
}

// Close frees the page's tab, if it has one.
func (p *Page) Close() error {
	p.closeTabs()
	if p.ownsMount {
		return p.mount.Close()
	}
	return nil
}
