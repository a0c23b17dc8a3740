package weburl

import (
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Parts are the pieces of an href, still percent-encoded.
type Parts struct {
	Scheme   string
	Userinfo string
	Host     string // with any port
	Path     string
	Query    string // with its "?"
	Fragment string // with its "#"
}

// Split cuts an href into its parts. It neither checks nor normalises, and does not allocate.
func Split(href string) (p Parts) {
	if i := strings.IndexByte(href, '#'); i >= 0 {
		href, p.Fragment = href[:i], href[i:]
	}
	if i := strings.IndexByte(href, '?'); i >= 0 {
		href, p.Query = href[:i], href[i:]
	}
	if i := strings.IndexAny(href, ":/"); i >= 0 && href[i] == ':' {
		p.Scheme, href = href[:i], href[i+1:]
	}
	authority, ok := strings.CutPrefix(href, "//")
	if !ok {
		p.Path = href
		return p
	}
	if i := strings.IndexByte(authority, '/'); i >= 0 {
		authority, p.Path = authority[:i], authority[i:]
	}
	if i := strings.LastIndexByte(authority, '@'); i >= 0 {
		p.Userinfo, authority = authority[:i], authority[i+1:]
	}
	p.Host = authority
	return p
}

// Origin returns a URL's normalised scheme://host[:port], or "" if it is invalid or has no host.
func Origin(href string) string {
	if n, ok := plainOrigin(href); ok {
		return href[:n]
	}
	u, err := Parse(href)
	if err != nil || u.Host() == "" {
		return ""
	}
	return u.Scheme() + "://" + u.Host()
}

// Hostname returns a URL's normalised host without the port, or "" if it is invalid or has none.
// As in net/url, an IPv6 address comes without brackets.
func Hostname(href string) string {
	_, host, _ := strings.Cut(Origin(href), "://")
	end := ":"
	if strings.HasPrefix(host, "[") {
		host, end = host[1:], "]"
	}
	host, _, _ = strings.Cut(host, end)
	return host
}

// Site returns a URL's registrable domain. For an IP address, or a host that has none, it returns the hostname.
func Site(href string) string {
	host := strings.TrimSuffix(Hostname(href), ".")
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

// Route returns a URL's host, path and fragment. It leaves out the query, in which a sign-in page notes where to go back to.
func Route(href string) string {
	parts := Split(href)
	fragment, _, _ := strings.Cut(parts.Fragment, "?")
	return parts.Host + strings.TrimSuffix(parts.Path, "/") + fragment
}
