package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	xproxy "golang.org/x/net/proxy"
)

const (
	// connectTimeout is for reaching the proxy.
	connectTimeout = 10 * time.Second
	// tunnelTimeout is for its answer, which also takes the time that it needs to reach the site.
	tunnelTimeout = 25 * time.Second
)

// ErrForbidden is wrapped by the error for an address that a SOCKS5 proxy's rules forbid. Another try would fare no better.
var ErrForbidden = errors.New("the proxy's rules forbid")

// connect opens a connection to the proxy itself.
func (u *upstream) connect(ctx context.Context, insecure bool) (conn net.Conn, err error) {
	dialer := &net.Dialer{Timeout: connectTimeout}
	if u.Scheme == "https" {
		conn, err = (&tls.Dialer{NetDialer: dialer, Config: &tls.Config{InsecureSkipVerify: insecure}}).DialContext(ctx, "tcp", u.Host)
	} else {
		conn, err = dialer.DialContext(ctx, "tcp", u.Host)
	}
	if err != nil && ctx.Err() == nil {
		return nil, &deadError{proxy: u.Host, err: err}
	}
	if err != nil {
		return nil, err
	}
	return &countedConn{conn, &u.reads}, nil
}

// tunnel opens a connection to address through the proxy.
func (u *upstream) tunnel(ctx context.Context, address string, insecure bool) (net.Conn, error) {
	conn, err := u.connect(ctx, insecure)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, u.pool.tunnelLimit())
	defer cancel()
	watched := &watchedConn{Conn: conn}
	keep := context.AfterFunc(limited, func() { _ = conn.SetDeadline(time.Now()) })
	if u.Scheme == "socks5" {
		err = u.askSOCKS(watched, address)
	} else {
		err = u.askHTTP(watched, address)
	}
	if keep() && err == nil {
		u.loggedIn.Store(true)
		return conn, nil
	}
	_ = conn.Close() // err says more
	switch {
	case err == nil || ctx.Err() != nil:
		return nil, limited.Err()
	case !watched.answered:
		return nil, &deadError{proxy: u.Host, err: err}
	}
	return nil, err
}

// A watchedConn notes whether the other end has said anything.
type watchedConn struct {
	net.Conn
	answered bool
}

func (c *watchedConn) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	c.answered = c.answered || n > 0
	return n, err
}

// Dial hands the SOCKS client the connection that is already open.
func (c *watchedConn) Dial(_, _ string) (net.Conn, error) { return c, nil }

func (u *upstream) askSOCKS(conn *watchedConn, address string) error {
	var login *xproxy.Auth
	if u.User != nil {
		password, _ := u.User.Password()
		login = &xproxy.Auth{User: u.User.Username(), Password: password}
	}
	dialer, err := xproxy.SOCKS5("tcp", u.Host, login, conn)
	if err == nil {
		_, err = dialer.Dial("tcp", address)
	}
	// The client has no types for its errors. The outer one's text has the address, which may have any word in it.
	switch failure, is := errors.AsType[*net.OpError](err); {
	case !is:
	case strings.Contains(failure.Err.Error(), "authentication"):
		return &RefusedError{u.URL}
	case strings.Contains(failure.Err.Error(), "not allowed by ruleset"):
		return fmt.Errorf("%w %s", ErrForbidden, address)
	}
	return err
}

// askHTTP reads no further than the answer, since in HTTP and TLS the client speaks first.
func (u *upstream) askHTTP(conn net.Conn, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if u.User != nil {
		password, _ := u.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusProxyAuthRequired:
		return &RefusedError{u.URL}
	case response.StatusCode/100 != 2:
		return fmt.Errorf("the proxy %s answers HTTP %d for %s", u.Host, response.StatusCode, address)
	}
	return nil
}

func isHangUp(err error) bool {
	// net/http does not export the error for a connection that was closed before its request was written.
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) || err != nil && strings.Contains(err.Error(), "server closed idle connection")
}
