// Package summary has the advice and the wording that the commands' closing messages share.
package summary

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A LinkAdvisor looks at every link for signs that the flags are not what the user meant.
type LinkAdvisor struct {
	unmatched     []filters.Pattern
	keepFragments bool
	// route is a link whose fragment looks like a route, and is not counted as one.
	route string
}

// NewLinkAdvisor takes the run's include patterns.
func NewLinkAdvisor(includes []filters.Pattern, keepFragments bool) *LinkAdvisor {
	return &LinkAdvisor{unmatched: slices.Clone(includes), keepFragments: keepFragments}
}

// Add takes a link that was selected.
func (a *LinkAdvisor) Add(url string) {
	a.unmatched = slices.DeleteFunc(a.unmatched, func(pattern filters.Pattern) bool { return pattern.Match(url) })
	if a.route != "" || a.keepFragments {
		return
	}
	fragment := weburl.Split(url).Fragment
	if strings.ContainsAny(fragment, "/=") && !slices.ContainsFunc([]string{"#/", "#!", "#:~:"}, func(start string) bool { return strings.HasPrefix(fragment, start) }) {
		a.route = url
	}
}

// Report logs the advice.
func (a *LinkAdvisor) Report(log *slog.Logger) {
	for _, pattern := range a.unmatched {
		log.Warn(fmt.Sprintf("--include %s matched no link", pattern))
	}
	if a.route != "" {
		log.Info(fmt.Sprintf("fragments such as that of %s look like routes: --keep-fragments counts each as a page", a.route), "hint", true)
	}
}
