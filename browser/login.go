package browser

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/internal/web/identity"
	saved "github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// loginPollInterval paces the copying of local storage, which can't be read once its window is closed.
const loginPollInterval = 200 * time.Millisecond

// Login shows url in a visible window, for a person to sign in. When they close it, or done is closed,
// it writes the cookies and local storage to path, as a storage state that only the file's owner can
// read. Of opts it uses the browser's path and switches, and the identity apart from its headers.
func Login(ctx context.Context, opts Options, url, path string, done <-chan struct{}) error {
	// The switch keeps the browser running after its last window, so that the cookies can still be read.
	opts = Options{Path: opts.Path, Args: append([]string{"--keep-alive-for-test"}, opts.Args...), Headful: true, Identity: opts.Identity}
	b, err := New(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()
	c := b.current
	if err := c.pushCookies(ctx); err != nil {
		return err
	}
	// The browser's first tab gets none of our scripts or guards, since a login may need popups.
	if err := chromedp.Do(c.ctx); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(c.ctx, DefaultTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	result, err := chromedp.Call(limited, page.Navigate, page.NavigateParams{URL: url})
	if err != nil {
		return err
	}
	if result.ErrorText != "" && !errors.Is(navigationError(result.ErrorText), errEmptyErrorPage) {
		return navigationError(result.ErrorText)
	}
	origins, err := c.watchLogin(ctx, done)
	if err != nil {
		return err
	}
	return loginState(c.settings.identity, origins).WriteFile(path)
}

// watchLogin keeps the jar up to date until the login ends, and returns the local storage that it has seen.
func (c *chromium) watchLogin(ctx context.Context, done <-chan struct{}) (map[string]saved.Origin, error) {
	closed, err := chromedp.Detached(c.ctx)
	if err != nil {
		return nil, err
	}
	origins := map[string]saved.Origin{}
	jar := c.settings.identity.Jar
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
		case <-c.ctx.Done():
			last = true
		}
		// Either read fails between documents and after the end, and then the one before stands.
		limited, cancel := context.WithTimeout(c.ctx, 2*time.Second)
		_ = c.pullCookies(limited)
		const read = `({origin: location.origin, localStorage: Object.entries(localStorage).map(([name, value]) => ({name, value}))})`
		if origin, err := chromedp.Run(limited, chromedp.Evaluate[saved.Origin](read)); err == nil && weburl.IsHTTP(origin.Origin) {
			origins[origin.Origin] = origin
			whileOpen, _ = jar.All()
		}
		cancel()
	}
	// Chromium deletes its session cookies when its last window closes.
	atEnd, _ := jar.All()
	jar.Add(append(whileOpen, atEnd...))
	return origins, nil
}

func loginState(id *identity.Identity, origins map[string]saved.Origin) saved.State {
	var state saved.State
	state.Cookies, _ = id.Jar.All()
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		if len(origins[name].LocalStorage) > 0 {
			state.Origins = append(state.Origins, origins[name])
		}
	}
	return state
}
