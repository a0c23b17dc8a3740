// Package pageload turns a Request into a page and its Snapshot, over plain HTTP or in a browser.
package pageload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/page/stylesheet"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/selectors"
)

// The values of Options.Render, which package load documents.
const Auto, Fast, Always, Never = "auto", "fast", "always", "never"

// mostSites bounds the origins whose evidence is kept.
const mostSites = 1000

// A Loader loads pages. It is safe for concurrent use.
type Loader struct {
	render  string
	maxSize int64
	browser *chrome.Browser
	client  *fetch.Client
	// folder stands in for its published origin, in a crawl of a folder.
	folder  *folder.Server
	sites   *lru.Cache[string, *shortcut.Site]
	history *requestHistory
	// walled counts how often in a row each origin has turned plain HTTP away.
	walled *lru.Cache[string, int]
	// afterClose is a pointer, so that a Loader can be compared.
	afterClose *func()
	sheets     *lru.Cache[string, *stylesheet.Sheet]
	// hinted counts the rendered pages that IsWorthHints has been asked of.
	hinted atomic.Int32
}

// New returns a Loader that owns the browser, and shares its identity.
func New(browser *chrome.Browser, render string, maxSize int64) (*Loader, error) {
	config := browser.Config()
	l := &Loader{render: render, maxSize: maxSize, browser: browser, history: newRequestHistory(), client: fetch.NewClient(config.Identity, config.Spec.Timeout)}
	if render == Fast {
		browser.GatherEvidence()
	}
	l.sites, _ = lru.New[string, *shortcut.Site](mostSites) // the size is positive
	l.sheets, _ = lru.New[string, *stylesheet.Sheet](mostSheets)
	l.walled, _ = lru.New[string, int](mostSites)
	if err := l.Accepts(config.Spec); err != nil {
		return nil, err
	}
	return l, nil
}

// Accepts refuses a spec that needs a browser, if there is to be none.
func (l *Loader) Accepts(spec live.Spec) error {
	if option := l.browserOption(spec); l.render == Never && option != "" {
		return fmt.Errorf("%s needs a browser, so it can't go with Options.Render never", option)
	}
	return nil
}

const scrollOption = "Options.Scroll"

// browserOption names an option that only a browser can honour, if one is set.
func (l *Loader) browserOption(spec live.Spec) string {
	switch config := l.browser.Config(); {
	case spec.WaitFor != nil:
		return "Options.WaitFor"
	case spec.Paginate:
		return "Options.Paginate"
	case spec.Click != nil:
		return "Options.Click"
	case len(spec.Steps) > 0:
		return "a step"
	case spec.WantsResponse != nil:
		return "a field that reads a response"
	case spec.Explore:
		return "Options.Explore"
	case config.Headful:
		return "Options.Headful"
	case spec.Scroll:
		return scrollOption
	case config.Images:
		return "Options.Images"
	}
	return ""
}

// Identity returns the loader's cookies and headers.
func (l *Loader) Identity() *identity.Identity { return l.browser.Config().Identity }

// BrowserRestarts counts the browser processes that have replaced another.
func (l *Loader) BrowserRestarts() int { return l.browser.Processes().Restarts() }

// Spec returns what the options ask of every page.
func (l *Loader) Spec() live.Spec { return l.browser.Config().Spec }

// Mount serves a folder in place of its published origin.
func (l *Loader) Mount(server *folder.Server) { l.folder = server }

// Mounted returns the folder, or nil.
func (l *Loader) Mounted() *folder.Server { return l.folder }

// Load returns the Request's page, by a way that needs no checking. mount may be nil.
func (l *Loader) Load(ctx context.Context, request *extract.Request, mount *folder.Server) (page *Page, err error) {
	err = DespiteLostBrowsers(func() error {
		page, err = l.LoadOnce(ctx, Visit{Request: request, Spec: l.Spec()}, mount)
		return err
	})
	return page, err
}

// LoadOnce is one try of Load.
func (l *Loader) LoadOnce(ctx context.Context, v Visit, mount *folder.Server) (*Page, error) {
	page := l.newPage(v, mount)
	needsRendering, err := page.fetch(ctx)
	if err == nil && needsRendering {
		err = page.render(ctx, page.plan)
	}
	if err != nil {
		return nil, err
	}
	return page, nil
}

// Stream starts a download, as fetch.Client.Stream does.
func (l *Loader) Stream(ctx context.Context, v Visit) (*fetch.Exchange, *fetch.Body, error) {
	return l.client.Stream(ctx, l.newPage(v, l.folder).plan.Request)
}

// Published returns the address under which a URL of the mounted folder is published, and any other as it is.
func (l *Loader) Published(url string) string { return l.folder.Published(url) }

// CheckAddress returns an error if the page at source may not lead to url, which is then a private address.
func (l *Loader) CheckAddress(ctx context.Context, source, url string) error {
	return l.Identity().Egress.Check(ctx, l.folder.Local(source), l.folder.Local(url))
}

// ReadDocument reads a page's HTML, up to the size limit.
func (l *Loader) ReadDocument(r io.Reader) ([]byte, error) { return fetch.ReadAll(r, l.maxSize) }

// Saved reads saved HTML, whose scripts are never run. url is where it was published, or "".
func (l *Loader) Saved(ctx context.Context, body []byte, url string, spec live.Spec) (*Page, error) {
	page := l.newPage(Visit{Request: &extract.Request{URL: url}, Spec: spec, Document: &fetch.Exchange{Status: http.StatusOK, Header: http.Header{}, Body: body}}, nil)
	page.saved = true
	if l.render != Never && content.NeedsDetection(body, "") {
		page.askForEncoding(ctx)
	}
	// A document that is too deep is left to the browser.
	if err := page.parse(); err != nil && !errors.Is(err, selectors.ErrTooDeep) {
		return nil, err
	}
	return page, nil
}

// lostBrowserTries bounds the tries of a page that kills each browser that loads it.
const lostBrowserTries = 6

// DespiteLostBrowsers calls try again while it returns process.ErrLost.
func DespiteLostBrowsers(try func() error) error {
	for range lostBrowserTries {
		if err := try(); !errors.Is(err, process.ErrLost) {
			return err
		}
	}
	return fmt.Errorf("the browser died or froze %d times in a row on this page", lostBrowserTries)
}

// AfterClose has Close also release something that the loader draws on.
func (l *Loader) AfterClose(release func()) { l.afterClose = &release }

// Close stops the browser, if one was started, and closes all pages.
func (l *Loader) Close() {
	l.client.Close()
	l.browser.Close()
	if l.afterClose != nil {
		(*l.afterClose)()
	}
}
