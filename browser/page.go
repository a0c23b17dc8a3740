package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Page is a tab that shows a ready page. Close it, so that the tab can be used again.
type Page struct {
	chromium *chromium
	plan     *visit.Plan
	tab      *tab
	trip     *trip

	url   string
	links int
	// flags has what the page scripts have seen the page do.
	flags map[string]bool
	// misjudged has the keys of the timers that were run early, and came before a change.
	misjudged []string
	// holdup says what the page is being waited for.
	holdup   string
	warnings []string
	// answers has the readings that came with the wait, by their calls, and asked the calls that were really made.
	answers    map[string]json.RawMessage
	answeredAt time.Time
	asked      []string
	// spoiled keeps the tab from being used again.
	spoiled bool
	// scrolled and clicked say how a selection has left the page.
	scrolled, clicked bool
	selections        int
	lent              context.Context
	closed            bool
}

// Content is what a page says, apart from its links.
type Content struct {
	Title string
	// Text leaves out scripts and styles, and has its white space collapsed.
	Text string
	// Metadata has the description, author, keywords, date and og:* properties.
	Metadata map[string]string
}

// failure retires the tab, and finds out whose fault err is.
func (p *Page) failure(ctx context.Context, err error) error {
	p.spoiled = true
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.chromium.blame(err)
}

// read runs do within the timeout. If the page navigates under it, it waits for the new document and tries again.
func (p *Page) read(ctx context.Context, do func(context.Context) error) error {
	if p.closed {
		return errors.New("the page is closed")
	}
	if !p.plan.Report.IsPage {
		return nil
	}
	timeout := p.chromium.settings.Timeout
	limited, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the page stopped answering for %v (--timeout)", timeout))
	defer cancel()
	limited, unbind := p.tab.bound(limited, p.trip)
	defer unbind()
	err := do(limited)
	for tries := 0; errors.Is(err, errStaleFrame) && tries < visit.MaxRedirects; tries++ {
		if err = p.settle(limited, nil); err == nil {
			err = do(limited)
		}
	}
	if err != nil {
		return p.failure(ctx, err)
	}
	// Scrolling and clicking can give up on requests too.
	p.plan.Report.Incomplete = p.plan.Report.Incomplete || len(p.abandoned()) > 0
	return nil
}

// URL returns the page's address, after any redirects.
func (p *Page) URL() string { return p.url }

// StatusCode returns the HTTP status of the page's document.
func (p *Page) StatusCode() int { return p.plan.Report.Status }

// Warnings says what was given up on, such as a request that never ended. Links may be missing for it.
func (p *Page) Warnings() []string {
	var warnings []string
	for _, url := range p.abandoned() {
		warnings = append(warnings, "gave up waiting for "+weburl.Mask(url)+", so links may be missing")
	}
	return append(warnings, p.warnings...)
}

// Content returns the title, text and metadata of the main frame as it is now.
func (p *Page) Content(ctx context.Context) (Content, error) {
	var read content.Content
	err := p.read(ctx, func(ctx context.Context) error { return p.askReading(ctx, p.tab.mainFrame(), &read, "content") })
	return Content{Title: read.Title, Text: read.Text, Metadata: read.Metadata()}, err
}

// HTML returns the main frame as it is now, serialised.
func (p *Page) HTML(ctx context.Context) (string, error) {
	var html string
	err := p.read(ctx, func(ctx context.Context) error { return p.tab.ask(ctx, p.tab.mainFrame(), &html, "html") })
	return html, err
}

// Tab returns a context on which chromedp's actions run in the page's tab. It ends when the page is closed.
func (p *Page) Tab() context.Context {
	if p.lent == nil {
		// A second session has all the domains that chromedp's actions expect.
		p.lent, _ = chromedp.NewContext(p.tab.life, chromedp.WithTargetID(target.ID(p.tab.id)), chromedp.WithDetachOnCancel())
		// Attaching now keeps the session from ending with a caller's shorter context. If it fails, so does the first action.
		watchdog := time.AfterFunc(p.chromium.settings.Timeout, p.tab.close)
		defer watchdog.Stop()
		_ = errors.Join(p.tab.setDrawn(p.tab.life, true), chromedp.Do(p.lent))
		p.answers = nil
		p.spoiled, p.flags["cookies"] = true, true
	}
	return p.lent
}

// Close gives the tab back to the browser.
func (p *Page) Close() error {
	if p.closed {
		return nil
	}
	p.closed = true
	defer p.chromium.leave()
	if p.tab != nil && p.tidy() {
		p.tab.lastAsked = p.asked
		p.chromium.pool.giveBack(p.tab)
		return nil
	}
	if p.tab != nil {
		p.tab.close()
	}
	p.chromium.pool.giveBack(nil)
	return nil
}

// tidy saves the page's cookies, and reports whether the tab is fit for another page.
func (p *Page) tidy() bool {
	c, t := p.chromium, p.tab
	ctx, cancel := context.WithTimeout(c.life, 2*time.Second)
	defer cancel()
	if p.trip != nil {
		defer p.trip.finish()
	}
	t.mu.Lock()
	setCookies := t.setCookies || p.flags["cookies"]
	t.setCookies = false
	t.mu.Unlock()
	if setCookies && c.pullCookies(ctx) != nil {
		return false
	}
	if p.flags["serviceWorker"] {
		c.mu.Lock()
		c.serviceWorker = true
		c.mu.Unlock()
	}
	if p.spoiled || p.clicked || t.wear >= tabLife || t.life.Err() != nil {
		return false
	}
	// A tab that is never idle puts off collecting the pages that it has shown, and grows by each.
	if t.wear-t.wearAtCollection >= collectionWear {
		t.wearAtCollection = t.wear
		if send(ctx, t.root, heapprofiler.CollectGarbage, cdp.Empty{}) != nil {
			return false
		}
	}
	return !p.flags["tabStorage"] || t.ask(ctx, t.mainFrame(), nil, "forget") == nil
}
