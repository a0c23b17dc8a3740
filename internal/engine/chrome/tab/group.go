package tab

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/scripts"
	"github.com/yoink-browser/yoink/internal/web/identity"
	saved "github.com/yoink-browser/yoink/internal/web/session"
)

// Settings hold for every tab of a Group.
type Settings struct {
	Identity                *identity.Identity
	Images, Explore, Remote bool
	// Evidence has pages report what shortcuts are judged by.
	Evidence bool
}

// A Group is the tabs of one browser context. It is safe for concurrent use.
type Group struct {
	*process.Context
	Stalled StalledScripts

	settings     Settings
	scripts      scripts.Bundles
	cookies      cookieMirror
	localStorage storageMirror
	pool         pool
	gatewayLogin struct {
		sync.Mutex
		done bool
	}
	firstTabTaken, serviceWorker atomic.Bool
	// prefetches is set once a page has tried to prefetch.
	prefetches atomic.Bool
	// prompts reports whether the browser is a full Chrome. That holds a request that gets a Basic 401 behind a
	// prompt that nobody sees, and lets us decline only for the requests that we intercept.
	prompts func() bool
}

// NewGroup opens no tab yet.
func NewGroup(c *process.Context, s Settings) *Group {
	// A remote browser can't be told to skip images, so it is served blank ones, which fire their own events.
	g := &Group{Context: c, settings: s, scripts: scripts.New(scripts.Config{Images: s.Images || s.Remote, Explore: s.Explore, Evidence: s.Evidence})}
	g.cookies.known, g.cookies.jar = map[identity.CookieID]saved.Cookie{}, s.Identity.Jar.Watch()
	g.prompts = sync.OnceValue(func() bool {
		ctx, cancel := context.WithTimeout(c.Life, process.AnswerTimeout)
		defer cancel()
		version, _ := cdp.Call(ctx, c.Session, cdpbrowser.GetVersion, cdp.Empty{}) // intercepting more is only slower
		return !strings.HasPrefix(version.Product, "HeadlessChrome/")
	})
	context.AfterFunc(c.Life, g.cookies.jar.Stop)
	return g
}

// Take returns a free tab, if it can one that has the app loaded. With nil, the caller is to use NewTab,
// and to call Warmed after that tab's first page. Either way the caller must call GiveBack.
func (g *Group) Take(ctx context.Context, app string) *Tab {
	t := g.pool.take(ctx, app)
	if t != nil {
		t.wake(ctx)
	}
	return t
}

// Warmed goes with Take.
func (g *Group) Warmed() { g.pool.warmed() }

// GiveBack saves the cookies of the tab's page, and keeps the tab if it is reusable and still fit.
// flags is what the page scripts have seen the page do. The tab may be nil.
func (g *Group) GiveBack(t *Tab, flags map[string]bool, reusable bool) {
	if t != nil && !t.tidy(flags, reusable) {
		t.Close()
		t = nil
	}
	g.pool.giveBack(t, true)
}

func (t *Tab) tidy(flags map[string]bool, reusable bool) bool {
	defer t.finishNavigation()
	ctx, cancel := context.WithTimeout(t.group.Life, 2*time.Second)
	defer cancel()
	t.mu.Lock()
	setCookies := t.setCookies || flags["cookies"]
	t.setCookies = false
	t.mu.Unlock()
	if flags["serviceWorker"] {
		t.group.serviceWorker.Store(true)
	}
	if setCookies && t.group.PullCookies(ctx) != nil || !reusable || t.wear >= tabLife || t.life.Err() != nil {
		return false
	}
	// A tab that is never idle puts off collecting the pages that it has shown, and grows by each.
	if t.wear-t.wearAtCollection >= collectionWear {
		t.wearAtCollection = t.wear
		if send(ctx, t.root, heapprofiler.CollectGarbage, cdp.Empty{}) != nil {
			return false
		}
	}
	return !flags["named"] || t.Ask(ctx, t.MainFrame(), nil, "forget") == nil
}
