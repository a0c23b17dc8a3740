package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/replay"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Render says when to use the browser.
type Render string

const (
	// Auto loads a page in full, unless it has nothing for a browser to do. It gives what Always does, and is the default.
	Auto Render = "auto"
	// Fast lets a crawl take shortcuts that samples of the site's other pages have agreed with. A rare page may be misread.
	Fast Render = "fast"
	// Always loads every page in full.
	Always Render = "always"
	// Never uses plain HTTP alone.
	Never Render = "never"
)

// DefaultMaxPageSize is the default of Options.MaxPageSize, 64 MiB.
const DefaultMaxPageSize = fetch.DefaultMaxSize

// Options configure a Loader. The zero value works.
type Options struct {
	Render Render
	// MaxPageSize limits a document's decoded size in bytes.
	MaxPageSize int64
	// Replay has WARC or WACZ files, patterns of files or s3:// URLs. Every request is answered from them, and no connection is made.
	Replay []string
	// Browser configures the browser. Its Timeout and Identity apply to plain HTTP too.
	Browser browser.Options
}

// A Loader loads pages. It is safe for concurrent use.
type Loader pageload.Loader

func (l *Loader) engine() *pageload.Loader { return (*pageload.Loader)(l) }

// New checks the options and reads the files that they name. It starts nothing.
func New(opts Options) (*Loader, error) {
	opts.Render = cmp.Or(opts.Render, Auto)
	switch {
	case !slices.Contains([]Render{Auto, Fast, Always, Never}, opts.Render):
		return nil, fmt.Errorf("Options.Render %q is not one of auto, fast, always, never", opts.Render)
	case opts.MaxPageSize < 0:
		return nil, fmt.Errorf("Options.MaxPageSize %d is negative", opts.MaxPageSize)
	case len(opts.Replay) > 0 && opts.Browser.RemoteURL != "":
		return nil, errors.New("Options.Replay needs a browser of our own, and one at Options.RemoteURL would go to the network")
	}
	opts.Browser.Lazy = true
	b, err := browser.New(context.Background(), opts.Browser)
	if err != nil {
		return nil, err
	}
	l, err := pageload.New((*chrome.Browser)(b), string(opts.Render), cmp.Or(opts.MaxPageSize, DefaultMaxPageSize))
	if err != nil || len(opts.Replay) == 0 {
		return (*Loader)(l), err
	}
	archive, err := replay.Open(context.Background(), opts.Replay)
	if err != nil {
		l.Close()
		return nil, fmt.Errorf("Options.Replay %w", err)
	}
	archive.StandIn(l.Identity())
	l.AfterClose(archive.Close)
	return (*Loader)(l), nil
}

// Load returns the Request's page, which the caller must close. A status of 400 and up is no error.
// The identity's headers may go to the Request's host from then on, unless HeaderHosts names their hosts.
// A single page has no samples, so Fast is the same as Auto.
func (l *Loader) Load(ctx context.Context, request *extract.Request) (*Page, error) {
	href, err := weburl.Resolve("", request.URL)
	if err != nil {
		return nil, err
	}
	request = request.Clone()
	request.URL = l.engine().Identity().TrustUnlessListed(href)
	page, err := l.engine().Load(ctx, request, nil)
	return wrap(page, nil, err)
}

// Saved reads saved HTML. Its scripts are never run, and it makes no request. It has no URL, so give
// extract.Options.BaseURL for its relative links.
func (l *Loader) Saved(r io.Reader) (*Page, error) {
	body, err := l.engine().ReadDocument(r)
	if err != nil {
		return nil, err
	}
	page, err := l.engine().Saved(context.Background(), body, "", l.engine().Spec())
	return wrap(page, nil, err)
}

// Folder loads the front page of a built app, which is served on loopback until the page is closed.
// If baseURL says where the app is published, the page and its links have their published addresses.
func (l *Loader) Folder(ctx context.Context, dir, baseURL string) (*Page, error) {
	server, err := folder.Serve(dir, baseURL)
	if err != nil {
		return nil, err
	}
	page, err := l.engine().Load(ctx, &extract.Request{URL: server.URL()}, server)
	return wrap(page, server, err)
}

// Close stops the browser, if one was started, and closes all pages.
func (l *Loader) Close() error {
	l.engine().Close()
	return nil
}
