package filters

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A DomainFilter passes the allowed domains and their subdomains, on any port. An empty list passes all.
type DomainFilter struct {
	// AllowedDomains may be in any case or script. Leading and trailing dots are ignored.
	AllowedDomains []string
}

// ShouldCrawl reports whether url's hostname is allowed.
func (f DomainFilter) ShouldCrawl(url string) bool {
	if len(f.AllowedDomains) == 0 {
		return true
	}
	host := hostname(url)
	return host != "" && slices.ContainsFunc(f.AllowedDomains, func(domain string) bool {
		domain = normalizeDomain(domain)
		return host == domain || endsInDotted(host, domain)
	})
}

func (f DomainFilter) brokenRule(url string) string {
	if f.ShouldCrawl(url) {
		return ""
	}
	return "domain"
}

func hostname(url string) string {
	return strings.TrimSuffix(weburl.Hostname(url), ".")
}

// normalizeDomain writes a domain as hostname would return it.
func normalizeDomain(domain string) string {
	domain = strings.Trim(domain, ". ")
	if strings.Contains(domain, ":") {
		if ip, err := netip.ParseAddr(strings.Trim(domain, "[]")); err == nil {
			return hostname("http://[" + ip.String() + "]")
		}
	}
	if strings.ContainsFunc(domain, func(r rune) bool { return r > unicode.MaxASCII }) {
		return hostname("http://" + domain)
	}
	return strings.ToLower(domain)
}
