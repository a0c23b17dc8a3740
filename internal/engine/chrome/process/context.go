package process

import (
	"context"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/proxy"
)

// A Context is one visitor's part of a process, with cookies, storage, a cache and a proxy of its own.
type Context struct {
	// ID is empty for the process's default context, which goes to the visitor that started it.
	ID cdp.BrowserContextID
	// Life is a chromedp context that ends with this one.
	Life    context.Context
	Session cdp.Session
	// FirstTab is the tab that the process opened by itself, if it may be used.
	FirstTab target.ID
	// Confined is set if its pages must keep to public addresses.
	Confined bool
	// Gateway makes its connections. It is nil for a remote browser, and where there is nothing to guard and no proxy.
	Gateway *egress.Gateway

	process *process
	end     context.CancelFunc
	// users counts the open pages, and the visitor until it calls Leave.
	users atomic.Int32
}

// NewContext returns a context in a running process. It ends with life, or once the caller and every page have left it.
func (m *Manager) NewContext(ctx, life context.Context, needs Needs, id *identity.Identity, confined bool) (*Context, error) {
	life, end := context.WithCancel(life)
	route, err := m.route(life, id, confined)
	if err != nil {
		end()
		return nil, &StartError{Err: err}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p, fresh, err := m.join(ctx, needs, id, route.servers)
	if err != nil {
		end()
		return nil, err
	}
	c := &Context{Session: p.session, Confined: confined, Gateway: route.gateway, process: p, end: end}
	c.users.Add(1)
	var closeTabs context.CancelFunc
	c.Life, closeTabs = context.WithCancel(p.ctx)
	err = c.setUp(ctx, m.Options, fresh, route)
	m.running.Go(func() {
		select {
		case <-life.Done():
		case <-m.life.Done():
		case <-p.ctx.Done():
		}
		end()
		c.dispose()
		if linger := time.Duration(m.Linger.Load()); linger > 0 && needs != (Needs{}) {
			closeTabs()
			_ = Pause(m.life, linger) // Close cuts it short
		}
		p.leave()
		closeTabs()
	})
	if err != nil {
		defer end()
		return nil, c.Blame(err)
	}
	return c, nil
}

// A route is a context's way to the network. servers and bypass are in Chromium's syntax, and empty for a direct one.
type route struct {
	gateway         *egress.Gateway
	servers, bypass string
}

func (m *Manager) route(life context.Context, id *identity.Identity, confined bool) (r route, err error) {
	if m.RemoteURL != "" {
		if id.Egress.Proxies != nil {
			r.servers, r.bypass, err = id.Egress.Proxies.ForRemoteBrowser()
		}
		return r, err
	}
	r.gateway, err = id.Egress.Serve(life, confined, id.Insecure)
	if r.gateway != nil {
		r.servers, r.bypass = r.gateway.URL.Scheme+"://"+r.gateway.URL.Host, proxy.NoBypass
	}
	return r, err
}

func (c *Context) setUp(ctx context.Context, opts Options, fresh bool, route route) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	switch {
	case !fresh || opts.RemoteURL != "":
		params := target.CreateBrowserContextParams{DisposeOnDetach: new(true), ProxyServer: route.servers, ProxyBypassList: route.bypass}
		if route.servers == "" && opts.RemoteURL == "" {
			params.ProxyServer = "direct://" // and not the proxy of whoever started the process
		}
		created, err := cdp.Call(ctx, c.Session, target.CreateBrowserContext, params)
		if c.ID = created.BrowserContextID; err != nil {
			return err
		}
	// A visible browser quits with its last window, so there the first tab is left alone.
	case !opts.Headful:
		targets, _ := cdp.Call(ctx, c.Session, target.GetTargets, target.GetTargetsParams{}) // a fault shows below
		for _, info := range targets.TargetInfos {
			if info.Type == "page" {
				c.FirstTab = info.TargetID
			}
		}
	}
	_, err := cdp.Call(ctx, c.Session, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: c.ID})
	return err
}

func (c *Context) dispose() {
	if c.ID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(c.Life, 2*time.Second)
	defer cancel()
	// If this fails, the browser disposes of the context when we disconnect.
	_, _ = cdp.Call(ctx, c.Session, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.ID})
}

// EndWith also ends the context when life ends.
func (c *Context) EndWith(life context.Context) { context.AfterFunc(life, c.end) }

// Enter counts a page in, unless the process is dead or has done its share. The visitor must not have left.
func (c *Context) Enter() bool {
	entered := c.Life.Err() == nil && c.process.count(&c.process.opened)
	if entered {
		c.users.Add(1)
	}
	return entered
}

// Leave counts a page out, or the visitor.
func (c *Context) Leave() {
	if c.users.Add(-1) == 0 {
		c.end()
	}
}

// Blame returns ErrLost in place of a page's error if the browser is dead or frozen, and stops it.
func (c *Context) Blame(err error) error {
	ctx, cancel := context.WithTimeout(c.process.ctx, AnswerTimeout)
	defer cancel()
	if _, silence := cdp.Call(ctx, c.Session, cdpbrowser.GetVersion, cdp.Empty{}); silence == nil && c.process.ctx.Err() == nil {
		return err
	}
	c.process.stop()
	return ErrLost
}

// Pause waits for d, unless ctx ends first.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
