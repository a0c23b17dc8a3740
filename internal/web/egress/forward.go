package egress

import (
	"context"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// LoginURL is answered by the Gateway itself, with 204. A browser that has logged in for it does so unasked from then on.
const LoginURL = "http://gateway.invalid/"

// NotArchivedHeader marks the 404 that a browser gets for ErrNotArchived.
const NotArchivedHeader = "Yoink-Not-Archived"

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

// serveHTTP speaks the protocol of an HTTP proxy.
func (g *Gateway) serveHTTP(listener net.Listener) {
	transport := g.dialer.Transport(g.confined, g.insecure)
	defer transport.CloseIdleConnections()
	silent := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) {
			if written, err := weburl.ToNet(urlOf(r.In)); err == nil {
				r.Out.URL = written
			}
		},
		ModifyResponse: func(response *http.Response) error {
			g.note(targetOf(response.Request.URL.Scheme+"://"+response.Request.Host).Host, nil)
			// The browser would take it for ours, and forget its login.
			if response.StatusCode == http.StatusProxyAuthRequired {
				return errors.New("the server answers HTTP 407")
			}
			return nil
		},
		// Hanging up shows the browser a network fault, where a 502 would pass for the site's answer.
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			g.note(targetOf(r.URL.Scheme+"://"+r.Host).Host, err)
			if !errors.Is(err, ErrNotArchived) {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set(NotArchivedHeader, "1")
			w.Header().Set("Cache-Control", "no-store")
			w.WriteHeader(http.StatusNotFound)
		},
	}
	pass := func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil // the browser sniffs for itself
		forward.ServeHTTP(w, r)
	}
	if g.dialer.Intercept != nil {
		g.opened = serveTunnels(g.life, &http.Server{ErrorLog: silent, Handler: http.HandlerFunc(pass)})
	}
	server := &http.Server{ErrorLog: silent, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !g.admits(r):
			w.Header().Set("Proxy-Authenticate", `Basic realm="yoink-browser"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.RequestURI == LoginURL:
			w.WriteHeader(http.StatusNoContent)
		case r.Method == http.MethodConnect:
			g.tunnel(w, r.URL.Host)
		default:
			pass(w, r)
		}
	})}
	context.AfterFunc(g.life, func() { _ = server.Close() })
	_ = server.Serve(listener) // it ends with Close
}

// urlOf returns a request's address as the browser wrote it. One in a tunnel has only the path there.
func urlOf(r *http.Request) string {
	switch {
	case r.TLS != nil:
		return "https://" + r.Host + r.RequestURI
	case strings.HasPrefix(r.RequestURI, "/"):
		return "http://" + r.Host + r.RequestURI
	}
	return r.RequestURI
}

func (g *Gateway) admits(r *http.Request) bool {
	if g.URL.User == nil {
		return true
	}
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte(g.URL.User.String()))
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(want)) == 1
}

// tunnel agrees before it connects, since only the client's first byte tells https from ws, which may have other proxies.
func (g *Gateway) tunnel(w http.ResponseWriter, address string) {
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	defer context.AfterFunc(g.life, func() { _ = client.Close() })()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n") // a dead client fails the read
	first, err := buffered.Peek(1)
	if err != nil {
		return
	}
	if g.opened != nil {
		g.opened.serve(client, buffered, first[0] == tlsHandshake)
		return
	}
	target := &url.URL{Scheme: "http", Host: address}
	if first[0] == tlsHandshake {
		target.Scheme = "https"
	}
	if site, err := g.connect(target); err == nil {
		g.relay(client, buffered, site)
	}
}
