package browser

import (
	"context"
	"fmt"

	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// ErrTimeout is wrapped by the error of a page that was not ready within Options.Timeout.
var ErrTimeout = fetch.ErrTimeout

// A Browser opens pages. If its Chromium dies, the next page starts another.
type Browser chrome.Browser

func (b *Browser) engine() *chrome.Browser { return (*chrome.Browser)(b) }

// New starts a browser. ctx limits the start alone: the browser runs until Close, or until this process ends.
func New(ctx context.Context, opts Options) (*Browser, error) {
	config, err := opts.config()
	if err != nil {
		return nil, err
	}
	processes, err := opts.processes()
	if err != nil {
		return nil, err
	}
	b := chrome.New(config, processes, opts.Shared == nil)
	if opts.Shared != nil {
		b.UseSparesOf(opts.Shared.engine())
	}
	if !opts.Lazy {
		if err := b.Start(ctx); err != nil {
			b.Close()
			return nil, err
		}
	}
	return (*Browser)(b), nil
}

// Open loads a page and returns when it is ready. A status of 400 and up is no error: see Page.StatusCode.
func (b *Browser) Open(ctx context.Context, url string) (*Page, error) {
	href, err := weburl.Resolve("", url)
	if err != nil {
		return nil, err
	}
	if !weburl.IsHTTP(href) {
		return nil, fmt.Errorf("%s is not an http or https URL", weburl.Mask(href))
	}
	config := b.engine().Config()
	request := fetch.Request{URL: config.Identity.Trust(href), MaxSize: fetch.DefaultMaxSize}
	page, err := b.engine().Open(ctx, live.Plan{Destination: tab.Destination{Request: request}, Spec: config.Spec})
	if err != nil {
		return nil, err
	}
	return &Page{page: page}, nil
}

// Close closes every page, stops the browser and removes its temporary files. With Options.Shared, that browser runs on.
func (b *Browser) Close() error {
	b.engine().Close()
	return nil
}

// Login shows url in a visible window, for a person to sign in. When they close it, or done is closed,
// it writes the cookies and storage to path, as a storage state that only the file's owner can
// read. Of opts it uses the browser's path and switches, and the identity apart from its headers.
func Login(ctx context.Context, opts Options, url, path string, done <-chan struct{}) error {
	// The switch keeps the browser running after its last window, so that the cookies can still be read.
	args := append([]string{"--keep-alive-for-test"}, opts.Args...)
	b, err := New(ctx, Options{Path: opts.Path, Args: args, Headful: true, Lazy: true, Identity: opts.Identity})
	if err != nil {
		return err
	}
	defer b.Close()
	return b.engine().Login(ctx, url, path, done)
}
