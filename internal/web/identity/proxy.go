package identity

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/proxy"
)

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

func (id *Identity) setProxies(written []string) error {
	var proxies []*url.URL
	for i, one := range written {
		parsed, err := parseProxy(one)
		if err != nil && len(written) > 1 {
			return fmt.Errorf("proxy number %d: %w", i+1, err)
		} else if err != nil {
			return err
		} else if parsed != nil {
			proxies = append(proxies, parsed)
		}
	}
	if id.Proxies = proxy.NewPool(proxies); id.Proxies != nil {
		id.Proxy = proxies[0]
	}
	return nil
}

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
