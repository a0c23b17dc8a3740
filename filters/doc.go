// Package filters decides whether a URL is in scope.
//
// A [Strategy] compares a link with the page it is on. A [Filter] judges a URL alone; [FromConfig] builds the usual
// one from strings, and [Reason] explains a refusal. The filters here are safe for concurrent use.
//
//	filter.go    Filter, Func, CombinedFilter and Reason
//	url.go       URLFilter: extensions, includes and excludes
//	domain.go    DomainFilter
//	config.go    filters from strings, checked
//	strategy.go  the four strategies
//	pattern.go   Pattern, and which syntax a string is read in
//	glob.go      fnmatch and Crawlee's glob, on gobwas/glob
//	warning.go   the warning for a pattern that can match no URL, and its respelling
//	overlap.go   deciding whether one can
package filters
