package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// pagesPerChromium is how many pages one process opens before a new one takes over, which bounds its slow leaks.
const pagesPerChromium = 5000

var errClosed = errors.New("the browser is closed")

// planDoor lets package load open a page by a plan.
type planDoor = backstage.Door[func(context.Context, *visit.Plan) (*Page, error)]

// A Browser opens pages. If its Chromium dies, the next page starts another.
type Browser struct {
	planDoor
	settings *settings
	life     context.Context
	end      context.CancelFunc
	running  sync.WaitGroup

	mu              sync.Mutex
	current         *chromium
	hasPrivatePages bool
	// startErr is kept if the very first start failed, since every later one would too.
	startErr error
}

// New starts a browser. ctx limits the start alone: the browser runs until Close, or until this process ends.
func New(ctx context.Context, opts Options) (*Browser, error) {
	if shared := backstage.Open(&opts); shared != nil {
		return unstarted(opts, shared)
	}
	id, err := identity.New(identity.Config(opts.Identity))
	if err != nil {
		return nil, err
	}
	b, err := unstarted(opts, id)
	if err != nil {
		return nil, err
	}
	c, err := b.chromium(ctx, false)
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	c.leave()
	return b, nil
}

func unstarted(opts Options, id *identity.Identity) (*Browser, error) {
	s, err := newSettings(opts, id)
	if err != nil {
		return nil, err
	}
	b := &Browser{settings: s}
	b.life, b.end = context.WithCancel(context.Background())
	backstage.Put(b, b.visit)
	return b, nil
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
	return b.visit(ctx, &visit.Plan{URL: b.settings.identity.Trust(href), MaxSize: visit.DefaultMaxPageSize})
}

func (b *Browser) visit(ctx context.Context, plan *visit.Plan) (*Page, error) {
	c, err := b.chromium(ctx, plan.Document != nil && plan.Document.Private && b.settings.RemoteURL == "")
	if err != nil {
		return nil, err
	}
	page := &Page{chromium: c, plan: plan}
	if err := page.open(ctx); err != nil {
		_ = page.Close() // it has nothing to report
		return nil, err
	}
	return page, nil
}

// chromium returns a running Chromium, which the caller must leave.
//
// Chromium keeps public pages away from private addresses, and takes any document that we hand it for
// a public one. So that check is on until a document comes from a private address, and off from then on.
func (b *Browser) chromium(ctx context.Context, forPrivatePage bool) (*chromium, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if forPrivatePage && !b.hasPrivatePages {
		b.hasPrivatePages = true
		if b.current != nil {
			b.current.retire()
		}
	}
	switch {
	case b.life.Err() != nil:
		return nil, errClosed
	case b.startErr != nil:
		return nil, b.startErr
	case b.current != nil && b.current.enter():
		return b.current, nil
	}
	c, err := startChromium(ctx, b, b.current != nil)
	if err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err = &visit.StartError{Err: err}
		if b.current == nil {
			b.startErr = err
		}
		return nil, err
	}
	b.current = c
	if !c.enter() {
		return nil, visit.ErrBrowserLost
	}
	return c, nil
}

// Close closes every page, stops the browser and removes its temporary files.
func (b *Browser) Close() error {
	b.end()
	// A start in progress must be counted before the wait.
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running.Wait()
	return nil
}
