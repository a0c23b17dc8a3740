package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/yoink-browser/yoink/internal/web/identity"
	saved "github.com/yoink-browser/yoink/internal/web/session"
)

// cookieMirror remembers what the browser held when it was last in step with the jar, so that
// each side hands over only its own changes and never undoes the other's.
type cookieMirror struct {
	mu         sync.Mutex
	known      map[identity.CookieID]saved.Cookie
	jarVersion int
}

// changes makes now the known cookies, and returns those that differ. A cookie that is gone comes back expired.
func (m *cookieMirror) changes(now []saved.Cookie) []saved.Cookie {
	var changed []saved.Cookie
	before := m.known
	m.known = make(map[identity.CookieID]saved.Cookie, len(now))
	for _, cookie := range now {
		id := identity.IDOf(cookie)
		if before[id] != cookie {
			changed = append(changed, cookie)
		}
		delete(before, id)
		m.known[id] = cookie
	}
	for _, gone := range before {
		gone.Expires = 1
		changed = append(changed, gone)
	}
	return changed
}

// pushCookies gives the browser what plain HTTP has put in the jar.
func (c *chromium) pushCookies(ctx context.Context) error {
	c.cookies.mu.Lock()
	defer c.cookies.mu.Unlock()
	jar := c.settings.identity.Jar
	if jar.Version() == c.cookies.jarVersion {
		return nil
	}
	all, version := jar.All()
	changed := c.cookies.changes(all)
	err := c.setCookies(ctx, changed)
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		// One cookie that Chromium would not have taken from a server fails the batch.
		for i := range changed {
			_ = c.setCookies(ctx, changed[i:i+1])
		}
		err = ctx.Err()
	}
	if err != nil {
		c.cookies.known = nil
		return err
	}
	c.cookies.jarVersion = version
	return nil
}

func (c *chromium) setCookies(ctx context.Context, cookies []saved.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	params := storage.SetCookiesParams{BrowserContextID: c.contextID}
	for _, cookie := range cookies {
		if cookie.SameSite == "None" && !cookie.Secure {
			cookie.SameSite = "" // Chromium refuses the pair, which exports are full of
		}
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly,
			SameSite: network.CookieSameSite(cookie.SameSite), Expires: cdp.TimeSinceEpoch(max(0, cookie.Expires)),
		})
	}
	_, err := cdp.Call(ctx, c.session, storage.SetCookies, params)
	return err
}

// pullCookies puts what pages have set into the jar.
func (c *chromium) pullCookies(ctx context.Context) error {
	c.cookies.mu.Lock()
	defer c.cookies.mu.Unlock()
	held, err := cdp.Call(ctx, c.session, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.contextID})
	if err != nil {
		return err
	}
	var cookies []saved.Cookie
	for _, cookie := range held.Cookies {
		if cookie.PartitionKey == nil {
			cookies = append(cookies, saved.Cookie{
				Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, Expires: cookie.Expires,
				HTTPOnly: cookie.HTTPOnly, Secure: cookie.Secure, SameSite: string(cookie.SameSite),
			})
		}
	}
	c.settings.identity.Jar.Add(c.cookies.changes(cookies))
	return nil
}
