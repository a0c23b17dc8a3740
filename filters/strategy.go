package filters

import (
	"fmt"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Strategy says how far from its page a link may lead. The zero value means the default of whatever takes it.
type Strategy string

const (
	// All allows every link.
	All Strategy = "all"
	// SameDomain allows the page's registrable domain. An IP address equals only itself.
	SameDomain Strategy = "same-domain"
	// SameHostname allows the page's hostname, with any port or scheme.
	SameHostname Strategy = "same-hostname"
	// SameOrigin allows the page's scheme, hostname and port.
	SameOrigin Strategy = "same-origin"
)

// ParseStrategy returns the strategy of that name, or the zero value for "".
func ParseStrategy(name string) (Strategy, error) {
	switch s := Strategy(name); s {
	case "", All, SameDomain, SameHostname, SameOrigin:
		return s, nil
	}
	return "", fmt.Errorf("unknown strategy %q: choose %s, %s, %s or %s", name, All, SameDomain, SameHostname, SameOrigin)
}

// Allows reports whether link is in scope of pageURL. The zero value acts as SameHostname.
func (s Strategy) Allows(pageURL, link string) bool {
	var scope func(url string) string
	switch s {
	case All:
		return true
	case SameDomain:
		scope = weburl.Site
	case SameHostname, "":
		scope = hostname
	case SameOrigin:
		scope = weburl.Origin
	default:
		return false
	}
	want := scope(pageURL)
	return want != "" && want == scope(link)
}
