package crawl

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/store/mirror"
	"github.com/yoink-browser/yoink/internal/engine/store/postgres"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/scratch"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/load"
)

// A Crawler runs one crawl, once.
type Crawler struct {
	options        Options
	settings       settings
	queue          store.Queue
	loader         *pageload.Loader
	closers        []func() error
	specs          pageSpecs
	allowedActions []filters.Pattern
	featureInputs
	visitor *visit.Visitor
	// temporary is the queue, if no checkpoint is kept.
	temporary *sqlite.Queue
	// adder and successor are the queue, if it is in a file.
	adder     store.Adder
	successor store.Successor
	// mirror is the queue, if the checkpoint is in S3.
	mirror *mirror.Queue
	// fleet is the queue, if it is in PostgreSQL and this process began the crawl.
	fleet   *postgres.Queue
	waiting atomic.Pointer[[]string]
	// brokeOff is set once the work has ended with an error.
	brokeOff atomic.Bool
}

// New checks the options, and opens or resumes the checkpoint. It makes no request to a site.
func New(ctx context.Context, opts Options) (*Crawler, error) {
	return build(opts, func(c *Crawler) error { return c.begin(ctx) })
}

// Join returns a Crawler that works on the crawl that has begun at opts.Checkpoint, a postgres:// URL.
// The crawl's own options replace those given, apart from Router, Filter, Login, Concurrency, MaxTime, Observe, Logger, which
// browser to use, and the identity's cookies, headers and proxy. None of those is stored, so Join refuses
// options that lack a kind of login, a header or a proxy that the crawl has.
func Join(ctx context.Context, opts Options) (*Crawler, error) {
	if !isPostgres(opts.Checkpoint) {
		return nil, badOptions("only a crawl in PostgreSQL can be joined: Options.Checkpoint must start with postgres://")
	}
	return build(opts, func(c *Crawler) error { return c.join(ctx) })
}

func build(opts Options, open func(*Crawler) error) (*Crawler, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	c := &Crawler{options: opts}
	if err := open(c); err != nil {
		_ = c.Close() // err says more
		return nil, err
	}
	c.visitor = c.newVisitor(c.features())
	return c, nil
}

func (c *Crawler) begin(ctx context.Context) error {
	if err := c.openLoader(ctx); err != nil {
		return err
	}
	start, err := c.startRequests()
	if err != nil {
		return err
	}
	c.settings = settingsOf(c.options, start)
	job := store.Job{MaxDepth: -1, MaxPages: c.options.MaxPages}
	if c.options.MaxDepth != nil {
		job.MaxDepth = *c.options.MaxDepth
	}
	if err := c.readEarlier(); err != nil {
		return err
	}
	if err := c.openQueue(ctx); err != nil {
		return err
	}
	c.adder, _ = c.queue.(store.Adder)
	c.successor, _ = c.queue.(store.Successor)
	c.fleet, _ = c.queue.(*postgres.Queue)
	c.mirror, _ = c.queue.(*mirror.Queue)
	before, err := c.queue.Job(ctx)
	if err != nil {
		return err
	}
	if err := c.checkResume(ctx, before); err != nil {
		return err
	}
	if err := c.openArchive(ctx, before != nil, false); err != nil {
		return err
	}
	// The workers of a crawl in PostgreSQL may be writing files now.
	if c.downloads != nil && c.options.Resume && !isPostgres(c.options.Checkpoint) {
		if err := c.downloads.Store.Sweep(ctx); err != nil {
			return err
		}
	}
	if c.earlier != nil && before == nil && c.temporary == nil {
		job.Earlier = c.earlier.AsMissed
	}
	if job.Settings, err = c.settings.encode(); err != nil {
		return err
	}
	entries := make([]store.Entry, len(start))
	for i, request := range start {
		if entries[i], err = (visit.Entry{Request: request, Start: true}).Encode(); err != nil {
			return &OptionError{Err: err}
		}
	}
	if err := c.queue.Begin(ctx, job, entries); err != nil || !c.options.Resume {
		return err
	}
	return c.requeueFailed(ctx)
}

func (c *Crawler) join(ctx context.Context) (err error) {
	if err := c.openQueue(ctx); err != nil {
		return err
	}
	if c.settings, err = storedSettings(ctx, c.queue); err != nil {
		return err
	}
	if err := checkCredentials(c.settings, c.options); err != nil {
		return err
	}
	if c.options, err = c.settings.applyTo(c.options); err != nil {
		return err
	}
	c.settings.LoggedIn = c.settings.LoggedIn || hasLogin(c.options)
	if err := c.openLoader(ctx); err != nil {
		return err
	}
	for _, url := range c.settings.Start {
		c.loader.Identity().Trust(url)
	}
	return c.openArchive(ctx, false, true)
}

func (c *Crawler) openLoader(ctx context.Context) error {
	opts := c.options.Load
	opts.Browser.AllowPrivate = c.options.AllowPrivate
	loader, err := load.New(opts)
	if err != nil {
		return &OptionError{Err: err}
	}
	c.loader, c.closers = (*pageload.Loader)(loader), append(c.closers, loader.Close)
	if proxies := c.loader.Identity().Egress.Proxies; proxies != nil {
		proxies.SetLogger(c.options.Logger)
	}
	if c.specs, err = compileSpecs(c.options, c.loader); err != nil {
		return err
	}
	if c.allowedActions, err = c.options.parsePatterns("AllowActions", c.options.AllowActions); err != nil {
		return err
	}
	return c.prepareFeatures(ctx)
}

func (c *Crawler) openQueue(ctx context.Context) error {
	o := c.options
	if o.Checkpoint == "" {
		dir, err := scratch.New()
		if err != nil {
			return err
		}
		c.closers = append(c.closers, func() error { dir.Remove(); return nil })
		o.Checkpoint = filepath.Join(dir.Path, "queue.db")
	}
	q, err := openQueue(ctx, o)
	if err != nil {
		return err
	}
	c.queue, c.closers = q, append(c.closers, q.Close)
	if c.options.Checkpoint == "" {
		c.temporary = q.(*sqlite.Queue)
	}
	return nil
}

func (c *Crawler) startRequests() ([]*extract.Request, error) {
	o := c.options
	urls := slices.Clone(o.StartURLs)
	if o.Folder != "" {
		server, err := folder.Serve(o.Folder, o.BaseURL)
		if err != nil {
			return nil, &OptionError{Err: err}
		}
		c.closers = append(c.closers, server.Close)
		c.loader.Mount(server)
		urls = append(urls, server.URL())
	}
	given := slices.Clone(o.StartRequests)
	for _, url := range urls {
		given = append(given, &extract.Request{URL: url})
	}
	if len(given) == 0 {
		return nil, badOptions("there is no URL to start from")
	}
	var start []*extract.Request
	for _, request := range given {
		request = request.Clone()
		href, err := weburl.Resolve("", request.URL)
		if err != nil {
			return nil, &OptionError{Err: err}
		}
		request.URL = c.loader.Identity().Trust(href)
		if request, err = visit.Complete(request, "", o.KeepFragments); err != nil {
			return nil, &OptionError{Err: err}
		}
		start = append(start, request)
	}
	return start, nil
}

// checkResume refuses a checkpoint that holds another crawl, and takes over the cookies and storage of one that holds this one.
func (c *Crawler) checkResume(ctx context.Context, before *store.Job) (err error) {
	if before != nil {
		if !c.options.Resume {
			return badOptions("the checkpoint already holds a crawl: add Options.Resume to go on with it, or name a new one")
		}
		stored, err := readSettings(before)
		if err != nil {
			return err
		}
		if err := stored.checkResumable(c.settings); err != nil {
			return err
		}
		// A file keeps the session's cookies, and a database does not.
		if isPostgres(c.options.Checkpoint) {
			if err := checkCredentials(stored, c.options); err != nil {
				return err
			}
		}
		c.settings.LoggedIn = c.settings.LoggedIn || stored.LoggedIn
	} else if c.options.Resume {
		c.options.Logger.Warn("the checkpoint holds no crawl to resume, so this one starts from the beginning")
	}
	c.queue, err = keepSession(ctx, c.queue, c.loader.Identity())
	return err
}

// Counts returns the totals so far. It may be called while Run is running.
func (c *Crawler) Counts(ctx context.Context) (Counts, error) { return countsOf(ctx, c.queue) }

// StartURLs returns the addresses at which the crawl starts, with that of a folder, sorted.
func (c *Crawler) StartURLs() []string { return slices.Clone(c.settings.Start) }

// Waiting names the hosts that are down or have asked for a pause, each with the reason. It may be called while Run is running.
func (c *Crawler) Waiting() []string {
	if waiting := c.waiting.Load(); waiting != nil {
		return slices.Clone(*waiting)
	}
	return nil
}

// RobotsForbid reports whether a robots.txt that Run has read forbids the URL. It makes no request, so a Filter may call it.
func (c *Crawler) RobotsForbid(url string) bool {
	return c.visitor.Scope.Robots.KnownToForbid(url)
}

// Close stops the browser, closes the checkpoint and removes temporary files.
func (c *Crawler) Close() error {
	var errs []error
	for _, closer := range slices.Backward(c.closers) {
		errs = append(errs, closer())
	}
	c.closers = nil
	return errors.Join(errs...)
}
