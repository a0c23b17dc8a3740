// Package scope has the rules that hold for every link of a crawl: traps, logouts, private addresses and robots.txt.
package scope

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/logout"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	longestURL         = 2048
	mostSegmentRepeats = 10
)

// The reasons for which a Scope drops links. Package crawl documents them.
const Robots, Private, Logout, Trap extract.Reason = "robots", "private", "logout", "trap"

// Options are the parts of crawl.Options that make up a Scope.
type Options struct {
	Start                                []string
	Filter                               filters.Filter
	LoggedIn, AllowPrivate, IgnoreRobots bool
	Logger                               *slog.Logger
}

// A Scope holds the rules that apply to every link and redirect of a crawl. It is safe for concurrent use.
type Scope struct {
	Options
	Robots *RobotsCache
	// private is nil if private addresses are allowed.
	private     *addressJudge
	trapWarning sync.Once
}

// New looks the start's hosts up, to see whether the crawl is of a private network.
func New(ctx context.Context, o Options, loader *pageload.Loader) *Scope {
	s := &Scope{Options: o}
	if !o.AllowPrivate {
		resolver := net.DefaultResolver
		if loader.Identity().Proxy != nil {
			resolver = nil
		}
		s.private = newAddressJudge(ctx, o.Start, resolver)
	}
	s.Robots = newRobotsCache(loader, s.PrivateGuard(ctx), o.IgnoreRobots)
	return s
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
	case s.LoggedIn && (logout.Is(link.URL) || logout.IsText(link.Text)):
		return Logout
	case s.private.refuses(ctx, link.URL):
		return Private
	case s.Robots.KnownToForbid(link.URL):
		return Robots
	}
	return ""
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

// IsRedirectMessage reports whether a record's error is that of a RedirectError.
func IsRedirectMessage(message string) bool {
	return strings.HasPrefix(message, "the redirect to ") && strings.HasSuffix(message, "and was not followed")
}

// PrivateGuard applies the private-address rule alone.
func (s *Scope) PrivateGuard(ctx context.Context) fetch.Guard {
	if s.private == nil {
		return fetch.Guard{}
	}
	judge := func(url string) error {
		if s.private.refuses(ctx, url) {
			return &RedirectError{url, Private}
		}
		return nil
	}
	return fetch.Guard{Redirect: judge, Frame: judge, PublicOnly: true}
}

// Guard judges the redirects of the page at from, before they are followed.
func (s *Scope) Guard(ctx context.Context, from string, strategy filters.Strategy, filter filters.Filter) fetch.Guard {
	guard := s.PrivateGuard(ctx)
	guard.Redirect = func(url string) error {
		if url == from {
			return nil // a reload
		}
		if reason := s.JudgeFrom(ctx, from, &extract.Request{URL: url}, strategy, filter); reason != "" {
			return &RedirectError{url, reason}
		}
		rules, err := s.Robots.RulesFor(ctx, url)
		if err == nil && !rules.Allows(url) {
			return &RedirectError{url, Robots}
		}
		return err
	}
	return guard
}
