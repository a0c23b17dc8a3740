// Package egress is the one way out. Every connection to a site, Go's and Chromium's, is made by a Dialer,
// which picks the proxy and keeps public pages away from private addresses.
package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/internal/web/private"
	"github.com/yoink-browser/yoink/internal/web/proxy"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const dialTimeout = time.Minute

// ErrPrivate is wrapped by every refusal of an address.
var ErrPrivate = errors.New("a private address")

// ErrNotArchived is wrapped by an Offline dialer's error for a request that it can't answer.
var ErrNotArchived = errors.New("not in the archive")

// An Interceptor makes a request, for which it may use next.
type Interceptor func(request *http.Request, next http.RoundTripper) (*http.Response, error)

// Rules say who may go to private addresses. By default, those are the user and the pages that are private themselves.
type Rules struct {
	// AllowPrivate lets everybody.
	AllowPrivate bool
	// Untrusted is for a service, whose callers may not either.
	Untrusted bool
	// IsPublic replaces the usual line between public and private, so that a test can have both on loopback.
	IsPublic func(netip.AddrPort) bool
}

// A Dialer makes one run's connections. It is safe for concurrent use, once its fields are set.
type Dialer struct {
	Rules
	// Proxies is nil if there is none.
	Proxies *proxy.Pool
	// Intercept, if it is set before the first request, makes every request, Go's and the browser's.
	Intercept Interceptor
	// Offline is set if Intercept answers them all by itself. Then no name is looked up either.
	Offline bool

	resolver *net.Resolver
	verdicts *lru.Cache[string, verdict]
}

// NewDialer returns a Dialer with the default Rules.
func NewDialer(proxies *proxy.Pool) *Dialer {
	verdicts, _ := lru.New[string, verdict](mostVerdicts) // the size is positive
	return &Dialer{Proxies: proxies, resolver: net.DefaultResolver, verdicts: verdicts}
}

func (d *Dialer) isPublic(address netip.AddrPort) bool {
	if d.IsPublic != nil {
		return d.IsPublic(netip.AddrPortFrom(address.Addr().Unmap(), address.Port()))
	}
	return !private.Is(address.Addr())
}

func (d *Dialer) refusal(host string) error {
	if d.Untrusted {
		return fmt.Errorf("%s is %w", host, ErrPrivate)
	}
	return fmt.Errorf("%s is %w, to which a public page may not lead: Options.AllowPrivate goes there", host, ErrPrivate)
}

// dial connects with no proxy. If confined, it judges each address as it is dialled, so that a name gains nothing by
// resolving differently the second time.
func (d *Dialer) dial(ctx context.Context, address string, confined bool) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout, Resolver: d.resolver, Control: func(_, resolved string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(resolved)
		if confined && (err != nil || !d.isPublic(target)) {
			return ErrPrivate
		}
		return nil
	}}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if errors.Is(err, ErrPrivate) {
		return nil, d.refusal(address)
	}
	if err != nil {
		return nil, err
	}
	peer, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // it is a TCP address
	d.notePeer(address, peer)
	return conn, nil
}

// admitToProxy judges a target whose name a proxy will look up, as far as its address shows.
func (d *Dialer) admitToProxy(ctx context.Context, target *url.URL, confined bool) error {
	if confined && d.IsPrivate(ctx, target.Scheme+"://"+target.Host) {
		return d.refusal(target.Host)
	}
	return nil
}

// A Transport makes HTTP requests through a Dialer.
type Transport struct {
	dialer   *Dialer
	confined bool
	direct   *http.Transport
	proxied  *proxy.Transport
}

// Transport returns one with connections of its own, so that one which was opened unjudged never serves a confined request.
// It leaves bodies encoded.
func (d *Dialer) Transport(confined, insecure bool) *Transport {
	t := &Transport{dialer: d, confined: confined, direct: &http.Transport{
		DialContext:         func(ctx context.Context, _, address string) (net.Conn, error) { return d.dial(ctx, address, confined) },
		TLSClientConfig:     &tls.Config{InsecureSkipVerify: insecure},
		TLSHandshakeTimeout: time.Minute,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConns:        256,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     30 * time.Second,
	}}
	if d.Proxies != nil {
		t.proxied = d.Proxies.Transport(t.direct)
	}
	return t
}

// RoundTrip takes a request whose URL is in the form that weburl.ToNet gives.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if intercept := t.dialer.Intercept; intercept != nil {
		return intercept(request, network{t})
	}
	return network{t}.RoundTrip(request)
}

// network is a Transport less its Interceptor.
type network struct{ *Transport }

func (t network) RoundTrip(request *http.Request) (*http.Response, error) {
	if !t.dialer.Proxies.Serves(request.URL) {
		direct := *request
		direct.URL = weburl.OriginForm(request.URL)
		return t.direct.RoundTrip(&direct)
	}
	if err := t.dialer.admitToProxy(request.Context(), request.URL, t.confined); err != nil {
		return nil, err
	}
	return t.proxied.RoundTrip(request)
}

// CloseIdleConnections closes those to sites and to proxies.
func (t *Transport) CloseIdleConnections() {
	t.direct.CloseIdleConnections()
	if t.proxied != nil {
		t.proxied.CloseIdleConnections()
	}
}
