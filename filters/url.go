package filters

import (
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A URLFilter drops a path that ends in a skipped extension, then needs one include if there are any, then no exclude.
type URLFilter struct {
	Include, Exclude []Pattern
	// SkipExtensions match in any case, with or without leading dots.
	SkipExtensions []string
}

// ShouldCrawl reports whether url passes.
func (f URLFilter) ShouldCrawl(url string) bool { return f.brokenRule(url) == "" }

func (f URLFilter) brokenRule(url string) string {
	matches := func(p Pattern) bool { return p.Match(url) }
	switch {
	case len(f.SkipExtensions) > 0 && f.skips(weburl.Split(url).Path):
		return "extension"
	case len(f.Include) > 0 && !slices.ContainsFunc(f.Include, matches):
		return "include"
	case slices.ContainsFunc(f.Exclude, matches):
		return "exclude"
	}
	return ""
}

func (f URLFilter) skips(path string) bool {
	return slices.ContainsFunc(f.SkipExtensions, func(extension string) bool {
		return endsInDotted(path, strings.TrimLeft(extension, "."))
	})
}

// endsInDotted reports whether s ends in a dot and then suffix, in any case.
func endsInDotted(s, suffix string) bool {
	at := len(s) - len(suffix)
	return suffix != "" && at > 0 && s[at-1] == '.' && strings.EqualFold(s[at:], suffix)
}
