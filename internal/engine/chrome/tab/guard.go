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
	"github.com/chromedp/cdproto/page"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/weburl"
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

// isUnconfinedPublic reports whether a frame holds or lies in a public document, in a context that can reach private addresses.
func (t *Tab) isUnconfinedPublic(nav *Navigation, id cdp.FrameID) bool {
	return !t.group.Confined && t.publicPageAbove(nav, id) != ""
}

// withPublicPolicy shows a document with no way out that we can't judge: no workers, and no socket to any host but its own.
// Chromium obeys a new policy only in a response that is replaced whole.
func withPublicPolicy(s *session, nav *Navigation, paused *cdpfetch.EventRequestPaused, headers []*cdpfetch.HeaderEntry) command {
	read, err := call(nav.life, s, cdpfetch.GetResponseBody, cdpfetch.GetResponseBodyParams{RequestID: paused.RequestID})
	if err != nil {
		return refuse(paused)
	}
	policy := "worker-src 'none'; connect-src http: https: data: blob:"
	if host := weburl.Split(paused.Request.URL).Host; !strings.ContainsAny(host, "*;,") {
		policy += " ws://" + host + " wss://" + host
	}
	return command{cdpfetch.FulfillRequest.Method, cdpfetch.FulfillRequestParams{
		RequestID: paused.RequestID, ResponseCode: paused.ResponseStatusCode, ResponsePhrase: "Served", Body: read.Body,
		ResponseHeaders: append(headers, &cdpfetch.HeaderEntry{Name: "Content-Security-Policy", Value: policy}),
	}}
}

// noWebRTC closes the one way that no policy covers.
var noWebRTC = page.AddScriptToEvaluateOnNewDocumentParams{Source: "delete self.RTCPeerConnection; delete self.webkitRTCPeerConnection"}

// watchPublicDocuments has each request of a session's frames wait for us, since a public document may share that session.
func (t *Tab) watchPublicDocuments(s *session, nav *Navigation, id cdp.FrameID) (err error) {
	if s == t.root {
		err = t.setInterception(nav.life, t.interception(false, true))
	} else {
		err = send(nav.life, s, cdpfetch.Enable, t.interception(false, true))
	}
	if err != nil || t.group.Confined {
		return err
	}
	removeWebRTC := func() {
		s.withoutWebRTC.Do(func() { t.tell(s, page.AddScriptToEvaluateOnNewDocument.Method, noWebRTC) })
	}
	// A session whose own frame is navigating takes the script when that commits, and does not answer before.
	if own, isRelayed := s.conn.(*relay); id == t.ID || isRelayed && own.frameID == id {
		go removeWebRTC()
	} else {
		removeWebRTC()
	}
	return nil
}

// publicFrameRequested lets a public frame's request go, and asks for its response.
func (t *Tab) publicFrameRequested(s *session, nav *Navigation, paused *cdpfetch.EventRequestPaused) command {
	if t.watchPublicDocuments(s, nav, paused.FrameID) != nil {
		return refuse(paused)
	}
	params := t.withHeaders(paused, nil)
	params.InterceptResponse = new(true)
	return command{cdpfetch.ContinueRequest.Method, params}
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
