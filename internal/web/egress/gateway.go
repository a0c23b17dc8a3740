package egress

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"net/url"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A Gateway is a proxy on loopback that has a Dialer make a browser's connections.
type Gateway struct {
	// URL has a user and password if the gateway asks for them. It does if it holds a proxy's login or an archive,
	// which no other program may use.
	URL *url.URL

	dialer             *Dialer
	confined, insecure bool
	life               context.Context
	// opened takes the tunnels whose requests the gateway makes itself.
	opened *tunnelListener
	// faults has the last error of each host and port, since the browser is only told that there was one.
	faults *lru.Cache[string, error]
}

// Serve runs a Gateway until life ends. It returns nil if there is nothing to guard and no proxy.
func (d *Dialer) Serve(life context.Context, confined, insecure bool) (*Gateway, error) {
	passesBytes := d.Proxies == nil && d.Intercept == nil
	if !confined && passesBytes {
		return nil, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(life, func() { _ = listener.Close() })
	g := &Gateway{URL: &url.URL{Scheme: "socks5", Host: listener.Addr().String()}, dialer: d, confined: confined, insecure: insecure, life: life}
	g.faults, _ = lru.New[string, error](256) // the size is positive
	// SOCKS passes bytes on unread. But Chromium can't log in by it, and an HTTP proxy wants to see plain requests.
	if passesBytes {
		go g.serveSOCKS(listener)
		return g, nil
	}
	g.URL.Scheme = "http"
	if d.Proxies.HasLogin() || d.Intercept != nil {
		g.URL.User = url.UserPassword("yoink", rand.Text())
	}
	go g.serveHTTP(listener)
	return g, nil
}

// Fault returns why the last connection to the host of href failed, or nil. The Gateway may be nil.
func (g *Gateway) Fault(href string) error {
	if g == nil {
		return nil
	}
	err, _ := g.faults.Get(targetOf(href).Host)
	return err
}

// note keeps how a connection to a host and port has fared.
func (g *Gateway) note(address string, err error) {
	if err == nil {
		g.faults.Remove(address)
	} else {
		g.faults.Add(address, err)
	}
}

// connect opens a tunnel. target has a port.
func (g *Gateway) connect(target *url.URL) (site net.Conn, err error) {
	defer func() { g.note(target.Host, err) }()
	if !g.dialer.Proxies.Serves(target) {
		return g.dialer.dial(g.life, target.Host, g.confined)
	}
	if err := g.dialer.admitToProxy(g.life, target, g.confined); err != nil {
		return nil, err
	}
	return g.dialer.Proxies.Tunnel(g.life, target, g.insecure)
}

// relay passes bytes both ways, until either side hangs up. sent is what the client sends.
func (g *Gateway) relay(client io.Writer, sent io.Reader, site net.Conn) {
	defer site.Close()
	defer context.AfterFunc(g.life, func() { _ = site.Close() })()
	go func() {
		_, _ = io.Copy(site, sent)
		_ = site.Close()
	}()
	_, _ = io.Copy(client, site)
}
