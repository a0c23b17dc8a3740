package proxy

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

// ServeGateway runs an HTTP proxy on loopback until life ends, and returns its URL. It passes all that it gets to the
// pool, so that a browser, which takes one proxy, gives each host the same one as plain HTTP does.
func (p *Pool) ServeGateway(life context.Context, insecure bool) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	transport := p.Transport(&http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: insecure}, DisableCompression: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: 30 * time.Second,
	})
	silent := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		// Hanging up shows the browser a network fault, where a 502 would pass for the site's answer.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	server := &http.Server{ErrorLog: silent, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			p.serveTunnel(life, w, r, insecure)
		} else {
			w.Header()["Content-Type"] = nil // the browser sniffs for itself
			forward.ServeHTTP(w, r)
		}
	})}
	context.AfterFunc(life, func() {
		_ = server.Close()
		transport.CloseIdleConnections()
	})
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return "http://" + listener.Addr().String(), nil
}

func (p *Pool) serveTunnel(life context.Context, w http.ResponseWriter, r *http.Request, insecure bool) {
	var site net.Conn
	err := p.use(r.Context(), r.URL.Hostname(), true, func(u *upstream) (err error) {
		site, err = u.tunnel(r.Context(), r.URL.Host, insecure)
		return err
	})
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer site.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	defer context.AfterFunc(life, func() { _ = site.Close() })()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(site, buffered)
		_ = site.Close()
	}()
	_, _ = io.Copy(client, site)
}
