package egress

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	lookupTimeout = 5 * time.Second
	mostVerdicts  = 20_000
	// recheckAfter is when a name that was private, or did not resolve, is looked up again.
	recheckAfter = time.Minute
)

// A verdict is on one host and port. That a name is public never expires, or its owner could have it trusted later.
type verdict struct {
	private bool
	expires time.Time
}

// Check returns an error if the page at source may not lead to href. An empty source stands for the user.
func (d *Dialer) Check(ctx context.Context, source, href string) error {
	if d.AllowPrivate || !d.Untrusted && (source == "" || d.IsPrivate(ctx, source)) || !d.IsPrivate(ctx, href) {
		return nil
	}
	return d.refusal(weburl.Split(href).Host)
}

// Confines reports whether the page at href, and all that it asks for, has to keep to public addresses.
func (d *Dialer) Confines(ctx context.Context, href string) bool {
	return !d.AllowPrivate && (d.Untrusted || !d.IsPrivate(ctx, href))
}

// IsPrivate reports whether href leads to private addresses alone. A name that goes to a proxy is not looked up,
// which would tell our own name server of it, unless the callers are untrusted.
func (d *Dialer) IsPrivate(ctx context.Context, href string) bool {
	if !weburl.IsHTTP(href) {
		return false
	}
	target := targetOf(href)
	host := target.Hostname()
	port, _ := strconv.ParseUint(target.Port(), 10, 16) // the URL has been parsed
	isPublic := func(address netip.Addr) bool { return d.isPublic(netip.AddrPortFrom(address, uint16(port))) }
	if address, err := netip.ParseAddr(host); err == nil {
		return !isPublic(address)
	}
	if strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost") {
		return !isPublic(netip.IPv6Loopback())
	}
	if d.Offline || d.Proxies.Serves(target) && !d.Untrusted {
		return false
	}
	known, found := d.verdicts.Get(target.Host)
	if found && (known.expires.IsZero() || time.Now().Before(known.expires)) {
		return known.private
	}
	limited, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, err := d.resolver.LookupNetIP(limited, "ip", host)
	switch {
	case ctx.Err() != nil:
		return known.private
	case slices.ContainsFunc(addresses, isPublic):
		known = verdict{}
	default:
		// A name that does not resolve keeps its verdict, and fails when it is dialled.
		known = verdict{private: err == nil || known.private, expires: time.Now().Add(recheckAfter)}
	}
	d.verdicts.Add(target.Host, known)
	return known.private
}

// targetOf returns the scheme, host and port of an http or https URL.
func targetOf(href string) *url.URL {
	parts := weburl.Split(href)
	target := &url.URL{Scheme: parts.Scheme, Host: parts.Host}
	if target.Port() == "" {
		port := "80"
		if target.Scheme == "https" {
			port = "443"
		}
		target.Host = net.JoinHostPort(target.Hostname(), port)
	}
	return target
}

// NotePeer takes in the address that the page at href really came from.
func (d *Dialer) NotePeer(href string, peer netip.AddrPort) { d.notePeer(targetOf(href).Host, peer) }

func (d *Dialer) notePeer(hostAndPort string, peer netip.AddrPort) {
	if d.isPublic(peer) {
		d.verdicts.Add(hostAndPort, verdict{})
	}
}
