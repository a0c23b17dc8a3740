package process

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"time"

	"github.com/yoink-browser/yoink/internal/web/identity"
)

// proxyAddress returns the proxy as Chromium takes it, without a password. An HTTP proxy's is given
// when it asks. Chromium can't log in to a SOCKS5 proxy, so a relay on loopback does that for it.
func proxyAddress(life context.Context, id *identity.Identity, remote bool) (string, error) {
	proxy := id.Proxy
	switch {
	case id.Proxies.HasSeveral() && remote:
		return "", errors.New("a browser at Options.RemoteURL takes one proxy: give Identity.Proxy once")
	case id.Proxies.HasSeveral():
		return id.Proxies.ServeGateway(life, id.Insecure)
	case proxy == nil:
		return "", nil
	case proxy.Scheme != "socks5" || proxy.User == nil:
		return proxy.Scheme + "://" + proxy.Host, nil
	case remote:
		return "", errors.New("a browser at Options.RemoteURL can't log in to a SOCKS5 proxy: use an HTTP proxy, or one with no password")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(life, func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relaySOCKS(life, client, proxy)
		}
	}()
	return "socks5://" + listener.Addr().String(), nil
}

// relaySOCKS swaps the client's greeting for a login (RFC 1928 and 1929), then passes bytes both ways.
// On any fault it hangs up, which Chromium reports as a failed proxy connection.
func relaySOCKS(ctx context.Context, client net.Conn, proxy *url.URL) {
	defer client.Close()
	upstream, err := (&net.Dialer{Timeout: AnswerTimeout}).DialContext(ctx, "tcp", proxy.Host)
	if err != nil {
		return
	}
	defer upstream.Close()
	defer context.AfterFunc(ctx, func() { _ = errors.Join(client.Close(), upstream.Close()) })()

	const version, noLogin, byPassword = 5, 0, 2
	if _, err := io.CopyN(io.Discard, client, 3); err != nil { // Chromium offers one method
		return
	}
	method, err := exchange(upstream, []byte{version, 2, noLogin, byPassword})
	if err == nil && method == byPassword {
		user := proxy.User.Username()
		password, _ := proxy.User.Password()
		login := append([]byte{1, byte(len(user))}, user...)
		method, err = exchange(upstream, append(append(login, byte(len(password))), password...))
	}
	if err != nil || method != noLogin {
		return
	}
	if _, err := client.Write([]byte{version, noLogin}); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(upstream, client)
		_ = upstream.Close()
	}()
	_, _ = io.Copy(client, upstream)
}

// exchange sends a message and returns the second byte of the two-byte answer.
func exchange(conn net.Conn, message []byte) (byte, error) {
	var answer [2]byte
	if err := conn.SetDeadline(time.Now().Add(AnswerTimeout)); err != nil {
		return 0, err
	}
	if _, err := conn.Write(message); err != nil {
		return 0, err
	}
	if _, err := io.ReadFull(conn, answer[:]); err != nil {
		return 0, err
	}
	return answer[1], conn.SetDeadline(time.Time{})
}
