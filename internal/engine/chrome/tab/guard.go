package tab

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

// The gateway guards a confined context. This file covers the public documents that it can't see: those that a
// private page frames or goes on to, and those in a remote browser. Each of their requests is judged before it is sent.

// A PublicPageError ends a navigation in an unconfined context that has led to a public page, which belongs in a confined one.
type PublicPageError struct{ URL string }

func (e *PublicPageError) Error() string { return "the page has led to a public address" }

func (t *Tab) dialer() *egress.Dialer { return t.group.settings.Identity.Egress }

// isGuarded reports whether the gateway judges all that the tab asks for.
func (t *Tab) isGuarded() bool { return t.group.Confined && t.group.Gateway != nil }

// publicPageAbove returns the address of the public document that a frame holds or lies in, or "".
func (t *Tab) publicPageAbove(nav *Navigation, id cdp.FrameID) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for nav.public[id] == "" {
		f := t.frameByID(id, "")
		if f == nil {
			return nav.public[t.ID]
		}
		id = f.parent
	}
	return nav.public[id]
}

// forbids reports whether a request, other than for the main document, leads from a public document to a private address.
func (t *Tab) forbids(nav *Navigation, paused *cdpfetch.EventRequestPaused) bool {
	if t.isGuarded() || nav.destination.Guard.Trusted {
		return false
	}
	source := t.publicPageAbove(nav, paused.FrameID)
	if source != "" && t.dialer().Check(nav.life, source, paused.Request.URL) != nil {
		return true
	}
	if paused.ResourceType == network.ResourceTypeDocument {
		t.noteDocument(nav, paused.FrameID, paused.Request.URL)
	}
	return false
}

// noteDocument takes in the address from which a frame is about to get its document, and reports whether it is a public one.
func (t *Tab) noteDocument(nav *Navigation, id cdp.FrameID, href string) (isPublic bool) {
	if t.isGuarded() || nav.destination.Guard.Trusted || nav.destination.Inert {
		return false
	}
	isPublic = t.dialer().Confines(nav.life, href)
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(nav.public, id)
	if isPublic {
		nav.public[id] = href
	}
	return isPublic
}

// judgePeer catches a name that was private for us and is public for the browser. The caller holds the tab's mutex.
func (nav *Navigation) judgePeer(response *network.Response) {
	t := nav.tab
	address, err := netip.ParseAddr(strings.Trim(response.RemoteIPAddress, "[]"))
	if err != nil || t.group.Gateway != nil || t.group.settings.Remote || t.dialer().Proxies != nil {
		return
	}
	t.dialer().NotePeer(response.URL, netip.AddrPortFrom(address, uint16(response.RemotePort)))
	go func() {
		if t.noteDocument(nav, t.ID, response.URL) && !nav.arrived.Load() {
			nav.abort(&PublicPageError{response.URL})
		}
	}()
}

// proxyLogin returns the user and password for the proxy at an origin, or nil.
func (t *Tab) proxyLogin(origin string) *url.Userinfo {
	if gateway := t.group.Gateway; gateway != nil {
		return gateway.URL.User
	}
	return t.dialer().Proxies.LoginFor(origin)
}

// LogInToGateway readies the group for tabs that are not ours. NewTab does so for the rest.
func (g *Group) LogInToGateway(ctx context.Context) error {
	if g.Gateway == nil || g.Gateway.URL.User == nil {
		return nil
	}
	t, err := g.NewTab(ctx)
	if err == nil {
		t.Close()
	}
	return err
}

// logInToGateway answers the gateway's challenge once. The context then sends the password with every request,
// also with those that can't be intercepted.
func (t *Tab) logInToGateway(ctx context.Context) error {
	g := t.group
	if g.Gateway == nil || g.Gateway.URL.User == nil {
		return nil
	}
	g.gatewayLogin.Lock()
	defer g.gatewayLogin.Unlock()
	if g.gatewayLogin.done {
		return nil
	}
	nav := t.Start(Destination{Request: fetch.Request{URL: egress.LoginURL, Guard: fetch.Guard{Trusted: true}}}, false)
	defer t.finishNavigation()
	err := nav.Load(ctx)
	if g.gatewayLogin.done = errors.Is(nav.Err(), ErrNotAPage); !g.gatewayLogin.done {
		return fmt.Errorf("logging in to our own proxy: %w", err)
	}
	return nil
}
