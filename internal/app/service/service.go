// Package service does the work of callers who are not trusted. Each request gets a browser context of its own, and
// all traffic goes through a guard. Packages httpapi and mcptools put their protocols in front of it.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"runtime"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/metrics"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/jobs"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/machine"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/load"
)

// The defaults of Options.
const (
	DefaultMaxWaiting  = 64
	DefaultMaxPages    = 100_000
	DefaultMaxPageSize = 16 << 20
	DefaultKeep        = 24 * time.Hour
)

const (
	spareContexts = 2
	// A map, or a crawl or check that a tool asks for, is a crawl that its caller waits for.
	mostWaitedCrawls, mostWaitingCrawls = 2, 8
	// longestOutage is how long a crawl waits for a host that is down.
	longestOutage = 2 * time.Minute
)

// noLookups keeps the browser from asking a name server anything, since the gateway looks every name up.
const noLookups = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

// freshSwitches suit a process that shows one page. Without the first, its first stack trace parses the whole script again.
var freshSwitches = []string{"--js-flags=--no-enable-lazy-source-positions"}

// Options configure a Service. Only Log is needed.
type Options struct {
	BrowserPath string
	BrowserArgs []string
	// AllowPrivate lifts the guard.
	AllowPrivate bool
	// IsPublic is egress.Rules'.
	IsPublic func(netip.AddrPort) bool
	// Concurrency is the most single pages to load at once, and MaxWaiting the most that may wait for their turn.
	Concurrency, MaxWaiting int
	// MaxPages is the most pages that a crawl may ask for.
	MaxPages    int
	MaxPageSize int64
	Log         *slog.Logger
}

// A Service is safe for concurrent use.
type Service struct {
	Metrics *metrics.Metrics

	options Options
	browser *browser.Browser
	// base has what every request shares. A request gets a copy.
	base          crawl.Options
	pages, crawls *gate
}

// New starts nothing. The browser starts with the first page, or with Warm.
func New(opts Options) (*Service, error) {
	// A fresh context takes a process, so fewer of them fit than a crawl's tabs.
	opts.Concurrency = cmp.Or(opts.Concurrency, min(machine.Concurrency(), 4*runtime.GOMAXPROCS(0)))
	s := &Service{
		Metrics: metrics.New(), options: opts,
		pages: newGate("pages", opts.Concurrency, cmp.Or(opts.MaxWaiting, DefaultMaxWaiting)), crawls: newGate("crawls", mostWaitedCrawls, mostWaitingCrawls),
	}
	args := slices.Concat(freshSwitches, opts.BrowserArgs)
	if !opts.AllowPrivate {
		args = append(args, noLookups)
	}
	var err error
	if s.browser, err = browser.New(context.Background(), browser.Options{Path: opts.BrowserPath, Args: args, Lazy: true}); err != nil {
		return nil, err
	}
	s.dialer().Rules = egress.Rules{Untrusted: true, AllowPrivate: opts.AllowPrivate, IsPublic: opts.IsPublic}
	s.base = crawl.Options{
		Load:        load.Options{MaxPageSize: cmp.Or(opts.MaxPageSize, DefaultMaxPageSize), Browser: browser.Options{Shared: s.browser}},
		Concurrency: opts.Concurrency, MaxPages: cmp.Or(opts.MaxPages, DefaultMaxPages), MaxWait: longestOutage,
		AllowPrivate: opts.AllowPrivate, Observe: s.Metrics.Observe,
	}
	s.registerMetrics()
	return s, nil
}

func (s *Service) chrome() *chrome.Browser { return (*chrome.Browser)(s.browser) }

func (s *Service) dialer() *egress.Dialer { return s.chrome().Config().Identity.Egress }

// Warm starts the browser, and keeps contexts ready in it from then on.
func (s *Service) Warm(ctx context.Context) error {
	return s.chrome().KeepSpares(ctx, spareContexts)
}

// OpenJobs goes on with the jobs in a folder. They must be closed before the Service is.
func (s *Service) OpenJobs(dir string, keep time.Duration) (*jobs.Manager, error) {
	guarded := s.dialer().Transport(!s.options.AllowPrivate, false)
	return jobs.Open(jobs.Options{Dir: dir, Keep: keep, Crawl: s.base, Watch: s.watch, Transport: guarded, Log: s.options.Log})
}

// Target returns a caller's URL in full. It refuses one that the guard is sure to stop, which gives a clearer error.
func (s *Service) Target(ctx context.Context, written string) (string, error) {
	href, err := firecrawl.Target(written)
	if err != nil {
		return "", err
	}
	if err := s.dialer().Check(ctx, "", href); err != nil {
		return "", problem.Private(err)
	}
	return href, nil
}

// Load returns how many single pages are being read, and how many may be.
func (s *Service) Load() (now, most int) { return len(s.pages.working), cap(s.pages.working) }

// Close stops the browser.
func (s *Service) Close() { s.chrome().Close() }
