package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/internal/visit"
)

const (
	startTimeout = 90 * time.Second
	// answerTimeout is how long the browser process may take over a trivial command before it counts as frozen.
	answerTimeout = 10 * time.Second
)

// chromium is one running browser process, or one connection to a remote one.
type chromium struct {
	settings        *settings
	scripts         scripts
	hasPrivatePages bool
	// life ends when this Chromium is to stop. connection outlasts it, to tidy a remote browser.
	life       context.Context
	stop       context.CancelFunc
	connection context.Context
	ctx        context.Context // chromedp's
	session    cdp.Session
	contextID  cdp.BrowserContextID
	cleanups   []func()
	cookies    cookieMirror
	stalled    stalledScripts
	pool       pool

	mu            sync.Mutex
	firstTarget   target.ID
	open, opened  int
	serviceWorker bool
}

func startChromium(ctx context.Context, b *Browser, again bool) (*chromium, error) {
	c := &chromium{settings: b.settings, scripts: newScripts(b.settings), hasPrivatePages: b.hasPrivatePages}
	c.life, c.stop = context.WithCancel(b.life)
	connection, disconnect := context.WithCancel(context.Background())
	c.connection = connection

	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("the browser did not answer within %v of its start", startTimeout))
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	keep := context.AfterFunc(ctx, disconnect)
	err := c.start(ctx, again)
	if !keep() {
		err = context.Cause(ctx)
	}
	shutDown := func() {
		c.stop()
		disconnect()
		for _, cleanup := range slices.Backward(c.cleanups) {
			cleanup()
		}
	}
	if err != nil {
		shutDown()
		return nil, err
	}
	b.running.Go(func() {
		select {
		case <-c.life.Done():
			c.disposeContext()
		case <-c.ctx.Done():
		}
		shutDown()
	})
	return c, nil
}

func (c *chromium) start(ctx context.Context, again bool) error {
	proxy, err := c.proxyAddress()
	if err != nil {
		return err
	}
	if c.settings.RemoteURL != "" {
		err = c.join(ctx, proxy, again)
	} else {
		err = c.launch(ctx, c.switches(proxy))
	}
	if err != nil {
		return err
	}
	_, err = cdp.Call(ctx, c.session, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: c.contextID})
	return err
}

func (c *chromium) launch(ctx context.Context, switches []string) error {
	allocator, stop, err := localAllocator(c.connection, c.settings, switches)
	if err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, stop)
	if err := c.connect(allocator); err != nil {
		return explainStart(err)
	}
	// A visible browser quits with its last window, so there the first tab is left alone.
	if c.settings.Headful {
		return nil
	}
	targets, err := cdp.Call(ctx, c.session, target.GetTargets, target.GetTargetsParams{})
	for _, info := range targets.TargetInfos {
		if info.Type == "page" {
			c.firstTarget = info.TargetID
		}
	}
	return err
}

func (c *chromium) connect(allocator context.Context) error {
	// Ending the allocator's context ends this one.
	c.ctx, _ = chromedp.NewContext(allocator, chromedp.WithBrowserOption(chromedp.WithBrowserLogf(func(string, ...any) {})))
	if _, err := chromedp.CallBrowser(c.ctx, cdpbrowser.GetVersion, cdp.Empty{}); err != nil {
		return err
	}
	c.session = chromedp.FromContext(c.ctx).Browser
	return nil
}

// disposeContext closes our tabs in a remote browser.
func (c *chromium) disposeContext() {
	if c.contextID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, 2*time.Second)
	defer cancel()
	// If this fails, the browser disposes of the context when we disconnect.
	_, _ = cdp.Call(ctx, c.session, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.contextID})
}

// enter counts a page in, unless this Chromium is dead or has done its share.
func (c *chromium) enter() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lost() || c.opened >= pagesPerChromium {
		return false
	}
	c.open++
	c.opened++
	return true
}

func (c *chromium) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open--; c.open == 0 && c.opened >= pagesPerChromium {
		c.stop()
	}
}

// retire stops this Chromium once its open pages are closed.
func (c *chromium) retire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.opened = pagesPerChromium; c.open == 0 {
		c.stop()
	}
}

func (c *chromium) lost() bool { return c.life.Err() != nil || c.ctx.Err() != nil }

// blame returns ErrBrowserLost in place of a page's error if the browser is dead or frozen, and stops it.
func (c *chromium) blame(err error) error {
	if errors.Is(err, errCrashed) {
		// When the whole browser is killed, a tab can be the first to go.
		_ = pause(c.ctx, 250*time.Millisecond)
	}
	ctx, cancel := context.WithTimeout(c.ctx, answerTimeout)
	defer cancel()
	if _, silence := cdp.Call(ctx, c.session, cdpbrowser.GetVersion, cdp.Empty{}); silence == nil && !c.lost() {
		return err
	}
	c.stop()
	return visit.ErrBrowserLost
}

func pause(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
