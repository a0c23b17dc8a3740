package crawl

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"sync"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/logout"
	"github.com/yoink-browser/yoink/internal/web/private"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	longestURL         = 2048
	mostSegmentRepeats = 10
)

// scope holds the rules that apply to every link and redirect of a crawl.
type scope struct {
	filter   filters.Filter
	loggedIn bool
	// private is nil if private addresses are allowed.
	private     *addressJudge
	robots      *robotsCache
	log         *slog.Logger
	trapWarning sync.Once
}

func newScope(ctx context.Context, o Options, s settings, loader pageLoader) *scope {
	sc := &scope{filter: o.Filter, loggedIn: s.LoggedIn, log: o.Logger}
	if !o.AllowPrivate && o.Folder == "" {
		resolver := net.DefaultResolver
		if loader.Identity().Proxy != nil {
			resolver = nil
		}
		sc.private = newAddressJudge(ctx, s.Start, resolver)
	}
	sc.robots = newRobotsCache(loader, sc.privateGuard(ctx), o.IgnoreRobots)
	return sc
}

// judge returns why the crawl does not follow a link that has passed the strategy and the filters, if it does not.
func (s *scope) judge(ctx context.Context, link *extract.Request) extract.Reason {
	switch {
	case isTrap(link.URL):
		s.trapWarning.Do(func() {
			s.log.Warn(fmt.Sprintf("dropping links that look like a trap: over %d bytes, or with a path segment over %d times", longestURL, mostSegmentRepeats),
				"url", fmt.Sprintf("%.200s", link.URL))
		})
		return ReasonTrap
	case s.loggedIn && (logout.Is(link.URL) || logout.IsText(link.Text)):
		return ReasonLogout
	case s.private.refuses(ctx, link.URL):
		return ReasonPrivate
	case s.robots.knownToForbid(link.URL):
		return ReasonRobots
	}
	return ""
}

// judgeFrom is judge for a link that has not been through package extract.
func (s *scope) judgeFrom(ctx context.Context, home string, link *extract.Request, strategy filters.Strategy, filter filters.Filter) extract.Reason {
	if !strategy.Allows(home, link.URL) {
		return extract.ReasonStrategy
	}
	if reason := filters.Reason(filter, link.URL); reason != "" {
		return extract.Reason(reason)
	}
	return s.judge(ctx, link)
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

// A refusedRedirect is a redirect that was judged like a link, and dropped.
type refusedRedirect struct {
	url    string
	reason extract.Reason
}

func (e *refusedRedirect) Error() string {
	return fmt.Sprintf("the redirect to %s is out of scope (%s), and was not followed", e.url, e.reason)
}

// privateGuard applies the private-address rule alone.
func (s *scope) privateGuard(ctx context.Context) visit.Guard {
	if s.private == nil {
		return visit.Guard{}
	}
	judge := func(url string) error {
		if s.private.refuses(ctx, url) {
			return &refusedRedirect{url, ReasonPrivate}
		}
		return nil
	}
	return visit.Guard{Redirect: judge, Frame: judge, Dial: func(address netip.Addr) error {
		if private.Is(address) {
			return fmt.Errorf("the host's name leads to the private address %s: --allow-private goes there", address)
		}
		return nil
	}}
}

// guard judges an errand's redirects before they are followed.
func (s *scope) guard(ctx context.Context, e errand) visit.Guard {
	guard := s.privateGuard(ctx)
	if e.Sitemap {
		return guard
	}
	strategy, filter := e.Strategy, s.filter
	if e.Start {
		strategy, filter = filters.All, nil
	}
	guard.Redirect = func(url string) error {
		if url == e.Request.URL {
			return nil // a reload
		}
		if reason := s.judgeFrom(ctx, e.Request.URL, &extract.Request{URL: url}, strategy, filter); reason != "" {
			return &refusedRedirect{url, reason}
		}
		rules, err := s.robots.rulesFor(ctx, url)
		if err == nil && !rules.Allows(url) {
			return &refusedRedirect{url, ReasonRobots}
		}
		return err
	}
	return guard
}
