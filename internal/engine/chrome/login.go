package chrome

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/identity"
	saved "github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// loginPollInterval paces the copying of storage, which can't be read once its window is closed.
const loginPollInterval = 200 * time.Millisecond

const readStorage = `((list) => ({origin: location.origin, localStorage: list(localStorage), sessionStorage: list(sessionStorage)}))(
	(area) => Object.entries(area).map(([name, value]) => ({name, value})))`

// Login is browser.Login, in a visible browser that stays alive after its last window.
func (b *Browser) Login(ctx context.Context, url, path string, done <-chan struct{}) error {
	b.needs.Attended = true
	c, err := b.enter(ctx, false)
	if err != nil {
		return err
	}
	defer c.Leave()
	if err := c.PushCookies(ctx); err != nil {
		return err
	}
	if err := c.LogInToGateway(ctx); err != nil {
		return err
	}
	// The browser's first tab gets none of our scripts or guards, since a login may need popups.
	if err := chromedp.Do(c.Life); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(c.Life, b.config.Spec.Timeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	result, err := chromedp.Call(limited, page.Navigate, page.NavigateParams{URL: url})
	if err != nil {
		return err
	}
	if result.ErrorText != "" && !errors.Is(tab.NavigationError(result.ErrorText), tab.ErrEmptyErrorPage) {
		return tab.NavigationError(result.ErrorText)
	}
	origins, err := watchLogin(ctx, c, b.config.Identity.Jar, done)
	if err != nil {
		return err
	}
	return loginState(b.config.Identity, origins).WriteFile(path)
}

// watchLogin keeps the jar up to date until the login ends, and returns the storage that it has seen.
func watchLogin(ctx context.Context, c *tab.Group, jar *identity.Jar, done <-chan struct{}) (map[string]saved.Origin, error) {
	closed, err := chromedp.Detached(c.Life)
	if err != nil {
		return nil, err
	}
	origins := map[string]saved.Origin{}
	var whileOpen []saved.Cookie
	for last := false; !last; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(loginPollInterval):
		case <-done:
			last = true
		case <-closed:
			last = true
		case <-c.Life.Done():
			last = true
		}
		// Either read fails between documents and after the end, and then the one before stands.
		limited, cancel := context.WithTimeout(c.Life, 2*time.Second)
		_ = c.PullCookies(limited)
		if origin, err := chromedp.Run(limited, chromedp.Evaluate[saved.Origin](readStorage)); err == nil && weburl.IsHTTP(origin.Origin) {
			origins[origin.Origin] = origin
			whileOpen = jar.All()
		}
		cancel()
	}
	// Chromium deletes its session cookies when its last window closes.
	atEnd := jar.All()
	jar.Add(append(whileOpen, atEnd...))
	return origins, nil
}

func loginState(id *identity.Identity, origins map[string]saved.Origin) saved.State {
	var state saved.State
	state.Cookies = id.Jar.All()
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		if len(origins[name].LocalStorage)+len(origins[name].SessionStorage) > 0 {
			state.Origins = append(state.Origins, origins[name])
		}
	}
	return state
}
