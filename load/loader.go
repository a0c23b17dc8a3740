package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Render says when to use the browser.
type Render string

const (
	// Auto uses the browser unless there is evidence that the result would be the same without. It is the default.
	Auto Render = "auto"
	// Always loads every page in full.
	Always Render = "always"
	// Never uses plain HTTP alone.
	Never Render = "never"
)

// Options configure a Loader. The zero value works.
type Options struct {
	Render Render
	// MaxPageSize limits a document's decoded size in bytes. The default is 64 MiB.
	MaxPageSize int64
	// Browser configures the browser. Its Timeout and Identity apply to plain HTTP too.
	Browser browser.Options
}

// A Loader loads pages. It is safe for concurrent use.
type Loader struct {
	crawlDoor
	options   Options
	identity  *identity.Identity
	transport *http.Transport
	browser   *browser.Browser
	// openTab shows a page in the browser.
	openTab func(context.Context, *visit.Plan) (*browser.Page, error)
	// folder stands in for its published origin, in a crawl of a folder.
	folder *folder.Server
	sites  sites
}

// New checks the options and reads the files that they name. It starts nothing.
func New(opts Options) (*Loader, error) {
	opts.Render = cmp.Or(opts.Render, Auto)
	opts.MaxPageSize = cmp.Or(opts.MaxPageSize, visit.DefaultMaxPageSize)
	opts.Browser.Timeout = cmp.Or(opts.Browser.Timeout, browser.DefaultTimeout)
	switch {
	case opts.Render != Auto && opts.Render != Always && opts.Render != Never:
		return nil, fmt.Errorf("--render %q is not one of auto, always, never", opts.Render)
	case opts.MaxPageSize < 0:
		return nil, fmt.Errorf("--max-page-size %d is negative", opts.MaxPageSize)
	case opts.Render == Never && browserFlag(opts.Browser) != "":
		return nil, fmt.Errorf("%s needs a browser, so it can't go with --render never", browserFlag(opts.Browser))
	}
	id, err := identity.New(identity.Config(opts.Browser.Identity))
	if err != nil {
		return nil, err
	}
	backstage.Put(&opts.Browser, id)
	b, err := browser.New(context.Background(), opts.Browser)
	if err != nil {
		return nil, err
	}
	l := &Loader{options: opts, identity: id, transport: newTransport(id), browser: b, openTab: backstage.Open(b)}
	backstage.Put(l, crawlLoader{l})
	return l, nil
}

// browserFlag names an option that only a browser can honour, if one is set.
func browserFlag(opts browser.Options) string {
	switch {
	case opts.WaitFor != "":
		return "--wait-for"
	case opts.Click != "":
		return "--click"
	case opts.Explore:
		return "--explore"
	case opts.Images:
		return "--screenshot"
	case opts.Headful:
		return "--headful"
	case opts.Scroll:
		return "--scroll"
	}
	return ""
}

// Load returns the Request's page, which the caller must close. A status of 400 and up is no error.
// The identity's headers may go to the Request's host from then on. With Auto, the browser is skipped
// only for a document with nothing to run.
func (l *Loader) Load(ctx context.Context, request *extract.Request) (*Page, error) {
	href, err := weburl.Resolve("", request.URL)
	if err != nil {
		return nil, err
	}
	request = request.Clone()
	request.URL = l.identity.Trust(href)
	return l.loadWith(ctx, request, l.folder)
}

func (l *Loader) loadWith(ctx context.Context, request *extract.Request, mount *folder.Server) (page *Page, err error) {
	err = despiteLostBrowsers(func() error {
		page = l.newPage(request, visit.Guard{}, mount)
		return page.open(ctx)
	})
	if err != nil {
		return nil, err
	}
	return page, nil
}

// lostBrowserTries bounds the tries of a page that kills each browser that loads it.
const lostBrowserTries = 6

func despiteLostBrowsers(try func() error) error {
	for range lostBrowserTries {
		if err := try(); !errors.Is(err, visit.ErrBrowserLost) {
			return err
		}
	}
	return fmt.Errorf("the browser died or froze %d times in a row on this page", lostBrowserTries)
}

// Close stops the browser, if one was started, and closes all pages.
func (l *Loader) Close() error {
	l.transport.CloseIdleConnections()
	return l.browser.Close()
}
