package proxy

import (
	"context"
	"net"
	"net/http"
	"net/url"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Transport makes requests through a pool.
type Transport struct {
	pool *Pool
	// An HTTP proxy is handed plain requests to forward, since many open tunnels to port 443 alone.
	forwarding, tunnelling map[*upstream]*http.Transport
}

// Transport returns a transport with base's settings, of which the TLS configuration must be set.
func (p *Pool) Transport(base *http.Transport) *Transport {
	t := &Transport{p, map[*upstream]*http.Transport{}, map[*upstream]*http.Transport{}}
	insecure := base.TLSClientConfig.InsecureSkipVerify
	for _, u := range p.proxies {
		forwarding, tunnelling := base.Clone(), base.Clone()
		// connect has done any TLS.
		forwarding.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: u.Host, User: u.User})
		forwarding.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return u.connect(ctx, insecure) }
		tunnelling.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return u.tunnel(ctx, address, insecure)
		}
		t.forwarding[u], t.tunnelling[u] = forwarding, tunnelling
	}
	return t
}

// RoundTrip takes a request whose URL is in the form that weburl.ToNet gives.
func (t *Transport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	repeatable := request.Method == http.MethodGet || request.Method == http.MethodHead
	err = t.pool.use(request.Context(), request.URL, repeatable, func(u *upstream) (err error) {
		attempt := *request
		if request.GetBody != nil {
			if attempt.Body, err = request.GetBody(); err != nil {
				return err
			}
		}
		response, err = t.send(u, &attempt) //nolint:bodyclose // the caller does
		return err
	})
	return response, err
}

func (t *Transport) send(u *upstream, request *http.Request) (*http.Response, error) {
	if u.Scheme == "socks5" || request.URL.Scheme == "https" {
		request.URL = weburl.OriginForm(request.URL)
		return t.tunnelling[u].RoundTrip(request)
	}
	response, err := t.forwarding[u].RoundTrip(request)
	switch {
	// A proxy that is alive answers 502 for a site that hangs up.
	case t.pool.HasSeveral() && isHangUp(err):
		return nil, &deadError{proxy: u.Host, err: err, sent: true}
	case err != nil:
		return nil, err
	case response.StatusCode != http.StatusProxyAuthRequired:
		u.loggedIn.Store(true)
	// Once the login has worked, this status may be a site's own.
	case !u.loggedIn.Load():
		_ = response.Body.Close() // nothing was read
		return nil, &RefusedError{u.URL}
	}
	return response, nil
}

// CloseIdleConnections closes those to every proxy.
func (t *Transport) CloseIdleConnections() {
	for _, u := range t.pool.proxies {
		t.forwarding[u].CloseIdleConnections()
		t.tunnelling[u].CloseIdleConnections()
	}
}
