package proxy

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

// Parse returns a pool of the proxies that are written. With none, it reads HTTP_PROXY, HTTPS_PROXY and NO_PROXY as
// net/http does, and returns nil if those name none either.
func Parse(written []string) (*Pool, error) {
	var proxies []*url.URL
	for i, one := range written {
		parsed, err := parseProxy(one)
		switch {
		case err != nil && len(written) > 1:
			return nil, fmt.Errorf("proxy number %d: %w", i+1, err)
		case err != nil:
			return nil, err
		case parsed != nil:
			proxies = append(proxies, parsed)
		}
	}
	if len(proxies) > 0 {
		return newPool(proxies), nil
	}
	return fromVariables(*httpproxy.FromEnvironment())
}

// fromVariables refuses a proxy that can't be read, where net/http would go direct.
func fromVariables(config httpproxy.Config) (*Pool, error) {
	if config.CGI && config.HTTPProxy != "" {
		return nil, errors.New("HTTP_PROXY is not used under CGI, where a request can set it")
	}
	var proxies []*url.URL
	byScheme := map[string]int{}
	for scheme, written := range map[string]string{"http": config.HTTPProxy, "https": config.HTTPSProxy} {
		parsed, err := parseProxy(written)
		if err != nil {
			return nil, fmt.Errorf("%s_PROXY: %w", strings.ToUpper(scheme), err)
		}
		if parsed != nil {
			byScheme[scheme] = len(proxies)
			proxies = append(proxies, parsed)
		}
	}
	if len(proxies) == 0 {
		return nil, nil
	}
	p := newPool(proxies)
	p.variables = &variables{byScheme, config.ProxyFunc(), config.NoProxy}
	return p, nil
}

// variables have the proxies that the environment names, which are chosen by the target's scheme and never stand in for each other.
type variables struct {
	byScheme map[string]int
	proxyFor func(*url.URL) (*url.URL, error)
	noProxy  string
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
