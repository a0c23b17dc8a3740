package filters

import "cmp"

// A Filter decides whether a URL is in scope.
type Filter interface {
	ShouldCrawl(url string) bool
}

// Func makes a Filter of a function.
type Func func(url string) bool

// ShouldCrawl returns f(url).
func (f Func) ShouldCrawl(url string) bool { return f(url) }

// A CombinedFilter passes a URL that both of its filters pass. Any Filter fits either slot, and nil passes all.
type CombinedFilter struct {
	// Domain is asked first.
	Domain Filter
	// URL is asked only about what Domain passed.
	URL Filter
}

// ShouldCrawl reports whether both filters pass url.
func (f CombinedFilter) ShouldCrawl(url string) bool {
	return (isNil(f.Domain) || f.Domain.ShouldCrawl(url)) && (isNil(f.URL) || f.URL.ShouldCrawl(url))
}

func (f CombinedFilter) brokenRule(url string) string {
	return cmp.Or(brokenRule(f.Domain, url), brokenRule(f.URL, url))
}

// Reason returns "" if f passes url or is nil. Otherwise it says why not: "domain", "extension", "include", "exclude",
// or "filter" for a rule of the caller's own. No ShouldCrawl method is called more than once.
func Reason(f Filter, url string) string {
	if isNil(f) {
		return ""
	}
	switch f := f.(type) {
	case *CombinedFilter:
		return Reason(*f, url)
	case CombinedFilter:
		if reason := Reason(f.Domain, url); reason != "" {
			return reason
		}
		return Reason(f.URL, url)
	}
	if f.ShouldCrawl(url) {
		return ""
	}
	return cmp.Or(brokenRule(f, url), "filter")
}

// brokenRule names the built-in rule of f that url breaks, if any. It also sees the rules of an embedded filter.
func brokenRule(f Filter, url string) string {
	if rules, ok := f.(interface{ brokenRule(string) string }); ok && !isNil(f) {
		return rules.brokenRule(url)
	}
	return ""
}

// isNil is also true of an unset variable of one of this package's types.
func isNil(f Filter) bool {
	switch f := f.(type) {
	case *CombinedFilter:
		return f == nil
	case *URLFilter:
		return f == nil
	case *DomainFilter:
		return f == nil
	case Func:
		return f == nil
	}
	return f == nil
}
