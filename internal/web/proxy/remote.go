package proxy

import (
	"errors"
	"net/url"
	"strings"
)

// ForRemoteBrowser returns the proxies and their exceptions as Chromium takes them, for a browser that can't reach our gateway.
func (p *Pool) ForRemoteBrowser() (servers, bypass string, err error) {
	if p.HasSeveral() {
		return "", "", errors.New("a browser at Options.RemoteURL takes one proxy: give Identity.Proxy once")
	}
	for _, u := range p.proxies {
		if u.Scheme == "socks5" && u.User != nil {
			return "", "", errors.New("a browser at Options.RemoteURL can't log in to a SOCKS5 proxy: use an HTTP proxy, or one with no password")
		}
	}
	if p.variables == nil {
		return p.proxies[0].Scheme + "://" + p.proxies[0].Host, NoBypass, nil
	}
	for scheme, index := range p.variables.byScheme {
		servers += scheme + "=" + p.proxies[index].Scheme + "://" + p.proxies[index].Host + ";"
	}
	for host := range strings.SplitSeq(p.variables.noProxy, ",") {
		// To Go, a name stands for its subdomains too.
		if host = strings.TrimSpace(host); host != "" {
			bypass += host + ";*." + host + ";"
		}
	}
	return servers, bypass, nil
}

// NoBypass undoes Chromium's habit of going around the proxy for loopback addresses.
const NoBypass = "<-loopback>"

// LoginFor returns the user and password of the proxy at a host and port, or nil. The pool may be nil.
func (p *Pool) LoginFor(origin string) *url.Userinfo {
	asking, err := parseProxy(origin)
	if p == nil || asking == nil || err != nil {
		return nil
	}
	for _, u := range p.proxies {
		if strings.EqualFold(u.Host, asking.Host) {
			return u.User
		}
	}
	return nil
}
