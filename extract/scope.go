package extract

import (
	"cmp"
	"slices"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A scope judges the links of one page.
type scope struct {
	strategy filters.Strategy
	// homes are the URLs that the strategy measures from. With none, it does not apply.
	homes []string
	// allowedOrigins remembers the strategy's answers, which depend on the origin alone.
	allowedOrigins map[string]bool
	patterns       filters.Filter
	filter         filters.Filter
}

func newScope(o Options, pageURL string) scope {
	return scope{
		strategy:       cmp.Or(o.Strategy, filters.SameHostname),
		homes:          slices.DeleteFunc([]string{pageURL, o.BaseURL}, func(url string) bool { return url == "" }),
		allowedOrigins: map[string]bool{},
		patterns:       filters.URLFilter{Include: o.Include, Exclude: o.Exclude},
		filter:         o.Filter,
	}
}

// judge returns the reason that url is out of scope, if it is.
func (s *scope) judge(url string) Reason {
	if !s.strategyAllows(url) {
		return ReasonStrategy
	}
	reason := Reason(filters.Reason(s.patterns, url))
	if reason == "" {
		return Reason(filters.Reason(s.filter, url))
	}
	// A custom filter comes after the patterns and must not be asked, but the built-in rules come before them.
	if earlier := builtInReason(s.filter, url); earlier != "" && earlier != ReasonExclude {
		return earlier
	}
	return reason
}

func (s *scope) strategyAllows(url string) bool {
	if len(s.homes) == 0 || s.strategy == filters.All {
		return true
	}
	p := weburl.Split(url)
	origin := url[:len(url)-len(p.Path)-len(p.Query)-len(p.Fragment)]
	allowed, known := s.allowedOrigins[origin]
	if !known {
		allowed = slices.ContainsFunc(s.homes, func(home string) bool { return s.strategy.Allows(home, origin) })
		s.allowedOrigins[origin] = allowed
	}
	return allowed
}

// builtInReason is filters.Reason for those parts of f that run none of the caller's code.
func builtInReason(f filters.Filter, url string) Reason {
	switch f := f.(type) {
	case filters.URLFilter, *filters.URLFilter, filters.DomainFilter, *filters.DomainFilter:
		return Reason(filters.Reason(f, url))
	case filters.CombinedFilter:
		return cmp.Or(builtInReason(f.Domain, url), builtInReason(f.URL, url))
	case *filters.CombinedFilter:
		if f != nil {
			return builtInReason(*f, url)
		}
	}
	return ""
}
