package output

import (
	"maps"
	"net/url"
	"regexp"
	"slices"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// shortestSitemapURL is the least that the protocol's schema allows.
const shortestSitemapURL = 12

// notInURI matches what browsers leave as it is, though RFC 3986 does not allow it, and each escape that is right.
var notInURI = regexp.MustCompile(`%[[:xdigit:]]{2}|[^\w\-.~:/?@!$&'()*+,;=]`)

// asURI returns the same address as the protocol's schema wants it.
func asURI(address string) string {
	parts := weburl.Split(address)
	rest := notInURI.ReplaceAllStringFunc(parts.Path+parts.Query, func(match string) string {
		if len(match) == len("%20") && match[0] == '%' {
			return match
		}
		return url.PathEscape(match)
	})
	origin := parts.Scheme + "://" + parts.Host
	if len(origin+rest) < shortestSitemapURL {
		origin += map[string]string{"http": ":80", "https": ":443"}[parts.Scheme]
	}
	return origin + rest
}

type originShare struct {
	hasStart bool
	pages    int
}

// mainOrigin returns the one with the most pages, among those of the starts if any of them is listed.
func mainOrigin(origins map[string]originShare) (main string) {
	for _, origin := range slices.Sorted(maps.Keys(origins)) {
		share, best := origins[origin], origins[main]
		if share.hasStart && !best.hasStart || share.hasStart == best.hasStart && share.pages > best.pages {
			main = origin
		}
	}
	return main
}
