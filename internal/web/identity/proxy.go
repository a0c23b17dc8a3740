package identity

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

// parseProxy returns the proxy with an explicit port, or nil for none. Its errors never hold the password.
func parseProxy(written string) (*url.URL, error) {
	if written == "" {
		return nil, nil
	}
	if !strings.Contains(written, "://") {
		written = "http://" + written
	}
	proxy, err := url.Parse(written)
	if err != nil || proxy.Hostname() == "" || strings.Trim(proxy.Path, "/")+proxy.RawQuery+proxy.Fragment != "" {
		return nil, errors.New("the proxy is not a URL: write http://user:password@host:port or socks5://host:port, and percent-encode any / ? # % in the password")
	}
	// Both clients leave name lookups to a SOCKS5 proxy, which curl spells socks5h.
	if proxy.Scheme == "socks5h" {
		proxy.Scheme = "socks5"
	}
	port, known := proxyPorts[proxy.Scheme]
	if !known {
		return nil, fmt.Errorf("the proxy's scheme %q is not one of http, https, socks5", proxy.Scheme)
	}
	if proxy.Port() == "" {
		proxy.Host = net.JoinHostPort(proxy.Hostname(), port)
	}
	return proxy, nil
}
