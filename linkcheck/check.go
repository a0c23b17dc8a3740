package linkcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/diskmap"
)

// Options describe a check.
type Options struct {
	// Crawl says which pages to read. The links that its Router selects are checked, whether or not they are followed.
	// What its Filter excludes is not checked. What it only fails to include is asked for, and not crawled.
	Crawl crawl.Options
	// NoExternal asks nothing of other sites.
	NoExternal bool
}

// A Checker runs one check, once.
type Checker struct {
	options Options
	crawler *crawl.Crawler
	// pages has each crawled page by its key, targets each URL that was pointed to, with the referrer policy and the page
	// of its first link, and asked the keys of those that were asked for.
	pages, targets, asked *diskmap.Map
	// recent spares the disk the links that are on every page.
	recent   *lru.Cache[string, struct{}]
	site     site
	asker    *asker
	routes   unknownRoutes
	findings findings
	// isStatic is set for a folder that has no router, where a path with no file is missing.
	isStatic bool
	links    atomic.Int64
	report   Report
}

// Run is New, Checker.Run and Close.
func Run(ctx context.Context, opts Options) (*Report, error) {
	c, err := New(ctx, opts)
	if err != nil {
		return nil, err
	}
	report, err := c.Run(ctx, nil)
	return report, errors.Join(err, c.Close())
}

// New checks the options as crawl.New does. It makes no request to a site.
func New(ctx context.Context, opts Options) (_ *Checker, err error) {
	o := &opts.Crawl
	if o.Since != nil || strings.HasPrefix(o.Checkpoint, "postgres://") || strings.HasPrefix(o.Checkpoint, "postgresql://") {
		return nil, fmt.Errorf("%w: a check reads every page on this machine, so it takes no postgres:// checkpoint, and no earlier crawl", crawl.ErrOptions)
	}
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	// The records of a plain crawl lack what a check needs, so neither resumes the other.
	o.Job = maps.Collect(maps.All(o.Job))
	o.Job["the command"] = "check"
	// Other ports of the loopback address that serves a folder are no part of it.
	if o.Folder != "" && o.BaseURL == "" && cmp.Or(o.Strategy, filters.SameHostname) == filters.SameHostname {
		o.Strategy = filters.SameOrigin
	}
	c := &Checker{options: opts, site: site{strategy: cmp.Or(o.Strategy, filters.SameHostname), filter: o.Filter}}
	c.recent, _ = lru.New[string, struct{}](10_000) // the size is positive
	c.options.Crawl.Router = c.noting(o.Router)
	// The last fifth of the time is for the links of the last pages.
	crawling := c.options.Crawl
	crawling.MaxTime -= crawling.MaxTime / 5
	if c.crawler, err = crawl.New(ctx, crawling); err != nil {
		return nil, err
	}
	for _, file := range []**diskmap.Map{&c.pages, &c.targets, &c.asked} {
		if *file, err = diskmap.New(); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	return c, nil
}

// Crawler returns the crawl under the check, for its Counts and Waiting.
func (c *Checker) Crawler() *crawl.Crawler { return c.crawler }

// Run crawls and checks. It calls each, unless that is nil, with every page's record. A broken link is no error.
// If ctx ends or a host was given up on, it returns what it has found along with the error, such as crawl.ErrGaveUp.
// The links that it has had no time for are unverified.
func (c *Checker) Run(ctx context.Context, each func(*crawl.Record) error) (*Report, error) {
	working, cancel := context.WithCancel(ctx)
	if limit := c.options.Crawl.MaxTime; limit > 0 {
		defer time.AfterFunc(limit, cancel).Stop()
	}
	c.asker = newAsker(c)
	defer func() {
		cancel()
		c.asker.wait()
		c.routes.learning.Wait()
	}()
	c.site.addHomes(c.crawler.StartURLs()...)
	if err := c.inspectFolder(ctx); err != nil {
		return nil, err
	}
	crawlErr := c.crawler.Run(ctx, func(record *crawl.Record) error {
		if err := c.take(working, record); err != nil || each == nil {
			return err
		}
		return each(record)
	})
	if crawlErr != nil && !errors.Is(crawlErr, crawl.ErrGaveUp) && ctx.Err() == nil {
		return nil, crawlErr
	}
	counts, err := c.crawler.Counts(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	// The pages that are still queued would be asked for one by one, which a deadline or an outage rules out.
	askUncrawled := crawlErr == nil && (counts.Queued == 0 || c.options.Crawl.MaxTime == 0)
	if err := c.findSoft404s(working); err != nil {
		return nil, err
	}
	if err := c.judgeTargets(working, askUncrawled); err != nil {
		return nil, err
	}
	c.asker.wait()
	c.report.Pages, c.report.Queued, c.report.Links = counts.Done, counts.Queued, int(c.links.Load())
	if err := cmp.Or(c.finishReport(), c.listUnchecked()); err != nil {
		return nil, err
	}
	return &c.report, cmp.Or(context.Cause(ctx), crawlErr, c.asker.outage())
}

// Close stops the browser, unless it is shared, and removes temporary files. It may be called twice.
func (c *Checker) Close() error {
	for _, file := range []*diskmap.Map{c.pages, c.targets, c.asked} {
		if file != nil {
			file.Close()
		}
	}
	c.pages, c.targets, c.asked = nil, nil, nil
	return c.crawler.Close()
}
