// Package scope has the rules that hold for every link of a crawl: traps, actions, private addresses and robots.txt.
package scope

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/action"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	longestURL         = 2048
	mostSegmentRepeats = 10
)

// The reasons for which a Scope drops links. Package crawl documents them.
const Robots, Private, Action, Trap, Depth extract.Reason = "robots", "private", "action", "trap", "depth"

// Options are the parts of crawl.Options that make up a Scope.
type Options struct {
	Start                  []string
	Filter                 filters.Filter
	LoggedIn, IgnoreRobots bool
	// AllowActions match the links to follow though they act.
	AllowActions []filters.Pattern
	Logger       *slog.Logger
}

// A Scope holds the rules that apply to every link and redirect of a crawl. It is safe for concurrent use.
type Scope struct {
	Options
	Robots      *RobotsCache
	loader      *pageload.Loader
	trapWarning sync.Once
}

// New makes no request.
func New(o Options, loader *pageload.Loader) *Scope {
	return &Scope{Options: o, Robots: newRobotsCache(loader, o.IgnoreRobots), loader: loader}
}

// Judge returns why the crawl does not follow a link that has passed the strategy and the filters, if it does not.
func (s *Scope) Judge(ctx context.Context, link *extract.Request) extract.Reason {
	switch {
	case isTrap(link.URL):
		s.trapWarning.Do(func() {
			s.Logger.Warn(fmt.Sprintf("dropping links that look like a trap: over %d bytes, or with a path segment over %d times", longestURL, mostSegmentRepeats),
				"url", fmt.Sprintf("%.200s", link.URL))
		})
		return Trap
	case s.Acts(link):
		return Action
	case s.CheckAddress(ctx, link) != nil:
		return Private
	case s.Robots.KnownToForbid(link.URL):
		return Robots
	}
	return ""
}

// Acts reports whether asking for a link may change something on the site, against the user's will.
func (s *Scope) Acts(link *extract.Request) bool {
	if !action.Acts(action.Link{URL: link.URL, Text: link.Text, Rel: link.Rel, Source: link.Source, Cues: link.Cues}, s.LoggedIn) {
		return false
	}
	// A control with no address of its own, such as href="#", leads to the page that has just been read.
	if link.Source != "" && extract.Key(link, false) == extract.Key(&extract.Request{URL: link.Source}, false) {
		return false
	}
	return !slices.ContainsFunc(s.AllowActions, func(pattern filters.Pattern) bool { return pattern.Match(link.URL) })
}

// JudgeFrom is Judge for a link that has not been through package extract.
func (s *Scope) JudgeFrom(ctx context.Context, home string, link *extract.Request, strategy filters.Strategy, filter filters.Filter) extract.Reason {
	if !strategy.Allows(home, link.URL) {
		return extract.ReasonStrategy
	}
	if reason := filters.Reason(filter, link.URL); reason != "" {
		return extract.Reason(reason)
	}
	return s.Judge(ctx, link)
}

func isTrap(url string) bool {
	if len(url) > longestURL {
		return true
	}
	parts := weburl.Split(url)
	path := parts.Path + parts.Fragment
	if strings.Count(path, "/") <= mostSegmentRepeats {
		return false
	}
	counts := map[string]int{}
	for segment := range strings.SplitSeq(path[1:], "/") {
		if counts[segment]++; counts[segment] > mostSegmentRepeats {
			return true
		}
	}
	return false
}

// A RedirectError is a redirect that was judged like a link, and dropped.
type RedirectError struct {
	URL    string
	Reason extract.Reason
}

func (e *RedirectError) Error() string {
	return fmt.Sprintf("the redirect to %s is out of scope (%s), and was not followed", e.URL, e.Reason)
}

// CheckAddress returns an error if a link leads from a public page to a private address. One with no source
// is taken to come from the first start, unless it is on a start's own origin.
func (s *Scope) CheckAddress(ctx context.Context, link *extract.Request) error {
	if link.Source != "" || len(s.Start) == 0 {
		return s.loader.CheckAddress(ctx, link.Source, link.URL)
	}
	err := s.loader.CheckAddress(ctx, s.Start[0], link.URL)
	if err != nil && slices.ContainsFunc(s.Start, func(start string) bool { return weburl.Origin(start) == weburl.Origin(link.URL) }) {
		return nil
	}
	return err
}

// Guard judges the redirects of the page at from, before they are followed.
func (s *Scope) Guard(ctx context.Context, from string, strategy filters.Strategy, filter filters.Filter) fetch.Guard {
	return fetch.Guard{Redirect: func(url string) error {
		if url == from {
			return nil // a reload
		}
		if reason := s.JudgeFrom(ctx, from, &extract.Request{URL: url, Source: from}, strategy, filter); reason != "" {
			return &RedirectError{url, reason}
		}
		rules, err := s.Robots.RulesFor(ctx, url)
		if err == nil && !rules.Allows(url) {
			return &RedirectError{url, Robots}
		}
		return err
	}}
}

// StartGuard is Guard for a page that the user has named. It may lead anywhere, and may sign in with a token on the way.
func (s *Scope) StartGuard(ctx context.Context, from string) fetch.Guard {
	judge := s.Guard(ctx, from, filters.All, nil).Redirect
	return fetch.Guard{Redirect: func(url string) error {
		if !action.Named(url) && s.Acts(&extract.Request{URL: url}) {
			url, _, _ = strings.Cut(url, "?")
		}
		return judge(url)
	}}
}
