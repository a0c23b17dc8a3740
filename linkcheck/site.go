package linkcheck

import (
	"slices"
	"sync"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A site tells the URLs that are being checked from those of other sites. It is safe for concurrent use.
type site struct {
	strategy filters.Strategy
	filter   filters.Filter

	mu sync.Mutex
	// homes has the origins of the starts, and of where they led.
	homes []string
	// verdicts is by origin.
	verdicts map[string]bool
}

func (s *site) addHomes(urls ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, url := range urls {
		if origin := weburl.Origin(url); !slices.Contains(s.homes, origin) {
			s.homes, s.verdicts = append(s.homes, origin), map[string]bool{}
		}
	}
}

// owns goes by the hostname in a crawl that may go anywhere.
func (s *site) owns(url string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	origin, strategy := weburl.Origin(url), s.strategy
	if strategy == filters.All {
		strategy = filters.SameHostname
	}
	verdict, known := s.verdicts[origin]
	if !known {
		verdict = slices.ContainsFunc(s.homes, func(home string) bool { return strategy.Allows(home, origin) })
		s.verdicts[origin] = verdict
	}
	return verdict
}

// silences reports whether a filter names a URL as unwanted. Includes and domains only say what to crawl.
func silences(filter filters.Filter, url string) bool {
	switch f := filter.(type) {
	case filters.CombinedFilter:
		return silences(f.Domain, url) || silences(f.URL, url)
	case *filters.CombinedFilter:
		return f != nil && silences(*f, url)
	case filters.URLFilter:
		f.Include = nil
		return !f.ShouldCrawl(url)
	case *filters.URLFilter:
		return f != nil && silences(*f, url)
	}
	reason := filters.Reason(filter, url)
	return reason != "" && reason != "domain"
}

// maskedAddress is where Cloudflare points a mailto: link, until its script has put that back.
const maskedAddress = "/cdn-cgi/l/email-protection"

// wants reports whether a URL is to be checked.
func (c *Checker) wants(url string) bool {
	return weburl.Split(url).Path != maskedAddress && !silences(c.site.filter, url) && (!c.options.NoExternal || c.site.owns(url))
}
