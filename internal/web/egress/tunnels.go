package egress

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// An Interceptor has to see inside a browser's tunnels. So the gateway ends them itself, with a key that never leaves this
// process and that only our browser trusts. The Transport then checks the site's own certificate.

var ownCertificate = sync.OnceValue(func() tls.Certificate {
	// These fail only without a source of randomness, which crypto/rand does not survive.
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "yoink-browser"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(1, 0, 0)}
	encoded, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	leaf, _ := x509.ParseCertificate(encoded)
	return tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key, Leaf: leaf}
})

// KeyFingerprint names that key as Chromium's --ignore-certificate-errors-spki-list does.
func KeyFingerprint() string {
	sum := sha256.Sum256(ownCertificate().Leaf.RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// A tunnelListener hands tunnels to an http.Server.
type tunnelListener struct {
	life    context.Context
	tunnels chan net.Conn
	tls     *tls.Config
}

func serveTunnels(life context.Context, server *http.Server) *tunnelListener {
	l := &tunnelListener{life, make(chan net.Conn), &tls.Config{Certificates: []tls.Certificate{ownCertificate()}, NextProtos: []string{"h2", "http/1.1"}}}
	context.AfterFunc(life, func() { _ = server.Close() })
	go func() { _ = server.Serve(l) }() // it ends with life
	return l
}

// serve returns when the server has closed the tunnel. sent is what the client sends.
func (l *tunnelListener) serve(client net.Conn, sent io.Reader, isTLS bool) {
	open, closed := context.WithCancel(l.life)
	defer closed()
	var tunnel net.Conn = &tunnelConn{client, sent, closed}
	if isTLS {
		tunnel = tls.Server(tunnel, l.tls)
	}
	select {
	case l.tunnels <- tunnel:
		<-open.Done()
	case <-open.Done():
	}
}

func (l *tunnelListener) Accept() (net.Conn, error) {
	select {
	case tunnel := <-l.tunnels:
		return tunnel, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

func (l *tunnelListener) Close() error   { return nil }
func (l *tunnelListener) Addr() net.Addr { return new(net.TCPAddr) }

type tunnelConn struct {
	net.Conn
	sent   io.Reader
	closed func()
}

func (c *tunnelConn) Read(into []byte) (int, error) { return c.sent.Read(into) }

func (c *tunnelConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}
