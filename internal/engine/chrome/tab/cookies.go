package tab

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/yoink-browser/yoink/internal/web/identity"
	saved "github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// cookieMirror remembers what the browser held when it was last in step with the jar, so that
// each side hands over only its own changes and never undoes the other's.
type cookieMirror struct {
	mu     sync.Mutex
	known  map[identity.CookieID]saved.Cookie
	jar    *identity.Watch
	unsent []saved.Cookie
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

// PushCookies gives the browser what plain HTTP has put in the jar.
func (g *Group) PushCookies(ctx context.Context) error {
	m := &g.cookies
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, cookie := range m.jar.Take() {
		if m.known[identity.IDOf(cookie)] != cookie {
			m.unsent = append(m.unsent, cookie)
		}
	}
	err := g.setCookies(ctx, m.unsent)
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		// One cookie that Chromium would not have taken from a server fails the batch.
		for i := range m.unsent {
			_ = g.setCookies(ctx, m.unsent[i:i+1])
		}
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	for _, cookie := range m.unsent {
		if m.known[identity.IDOf(cookie)] = cookie; identity.Expired(cookie) {
			delete(m.known, identity.IDOf(cookie))
		}
	}
	m.unsent = nil
	return nil
}

func (g *Group) setCookies(ctx context.Context, cookies []saved.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	params := storage.SetCookiesParams{BrowserContextID: g.ID}
	for _, cookie := range cookies {
		if cookie.SameSite == "None" && !cookie.Secure {
			cookie.SameSite = "" // Chromium refuses the pair, which exports are full of
		}
		var partition *network.CookiePartitionKey
		if cookie.PartitionKey != "" {
			partition = &network.CookiePartitionKey{TopLevelSite: cookie.PartitionKey}
		}
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly,
			SameSite: network.CookieSameSite(cookie.SameSite), Expires: cdp.TimeSinceEpoch(max(0, cookie.Expires)), PartitionKey: partition,
		})
	}
	_, err := cdp.Call(ctx, g.Session, storage.SetCookies, params)
	return err
}

// PullCookies puts what pages have set into the jar.
func (g *Group) PullCookies(ctx context.Context) error {
	g.cookies.mu.Lock()
	defer g.cookies.mu.Unlock()
	held, err := cdp.Call(ctx, g.Session, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: g.ID})
	if err != nil {
		return err
	}
	var cookies []saved.Cookie
	for _, cookie := range held.Cookies {
		var partition string
		if key := cookie.PartitionKey; key != nil {
			// Plain HTTP asks only for top-level pages, so a third party's partitioned cookies are none of its business.
			if partition = key.TopLevelSite; key.HasCrossSiteAncestor || weburl.Site(partition) != weburl.Site("http://"+strings.TrimPrefix(cookie.Domain, ".")) {
				continue
			}
		}
		cookies = append(cookies, saved.Cookie{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, Expires: cookie.Expires,
			HTTPOnly: cookie.HTTPOnly, Secure: cookie.Secure, SameSite: string(cookie.SameSite), PartitionKey: partition,
		})
	}
	g.settings.Identity.Jar.Add(g.cookies.changes(cookies))
	return nil
}
