package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A step takes one Request, and returns its page's record and new Requests. Every kind of queue drives the same one.
type step struct {
	options   Options
	loader    *pageload.Loader
	scope     *scope.Scope
	pacer     *fetch.Pacer
	committed store.Signal
	// warned counts the pages that have had each warning.
	warned *lru.Cache[string, int]
	// isQueued reports whether a key is known already, so that a limit on new Requests can stop the scrolling.
	isQueued func(ctx context.Context, key string) (bool, error)
	reading
}

func newStep(ctx context.Context, c *Crawler, committed store.Signal) *step {
	o := c.options
	c.scopeOnce.Do(func() {
		c.pacer, c.scope = fetch.NewPacer(), scope.New(ctx, scope.Options{
			Start: c.settings.Start, Filter: o.Filter, LoggedIn: c.settings.LoggedIn,
			AllowPrivate: o.AllowPrivate || o.Folder != "", IgnoreRobots: o.IgnoreRobots, Logger: o.Logger,
		}, c.loader)
		c.robots.Store(c.scope.Robots)
	})
	warned, _ := lru.New[string, int](1000) // the size is positive
	return &step{o, c.loader, c.scope, c.pacer, committed, warned, c.queue.Has, c.reading}
}

// take makes one attempt at a job.
func (s *step) take(ctx context.Context, job pipeline.Job) pipeline.Outcome {
	var e queued
	if err := json.Unmarshal(job.Task.Request, &e); err != nil || e.Request == nil {
		return pipeline.Outcome{Fatal: fmt.Errorf("a request in the checkpoint is damaged: %w", err)}
	}
	spec := s.specs.of(e.Request.Label)
	visit := pageload.Visit{Request: e.Request, Spec: spec.Spec, Guard: s.guard(ctx, e, job), Document: job.Document, InFull: job.InFull || job.Task.Attempts > 0}
	if job.Probe != nil {
		return s.probe(ctx, *job.Probe)
	}
	if job.Sample != nil {
		return pipeline.Outcome{Agreed: s.loader.Check(ctx, visit, job.Sample)}
	}
	out := &findings{record: newRecord(e.Request)}
	var verdict pageload.Verdict
	before, err := s.earlier.recordOf(e.Request)
	if err != nil {
		return pipeline.Outcome{Fatal: err}
	}
	rules, err := s.scope.Robots.RulesFor(ctx, e.Request.URL)
	switch {
	case err != nil:
	case job.CrawlDelay == nil || *job.CrawlDelay != rules.Delay():
		return pipeline.Outcome{CrawlDelay: new(rules.Delay())}
	case e.Sitemap:
		err = s.readSitemap(ctx, e, visit.Guard, out)
	case rules.Allows(e.Request.URL):
		if visit.RunScripts = wasRendered(before); !s.revalidate(ctx, &visit, before, job.Task.Depth, out) {
			verdict, err = s.request(ctx, visit, Page{Depth: job.Task.Depth, spec: spec, step: s, out: out, isStart: e.Start})
		}
	case e.Start:
		err = ErrRobots
	default:
		// The link was found before this host's rules were known.
		out.record = nil
		out.drop(e.Request.URL, ReasonRobots)
	}
	// A request that the page made in the browser may have met the refusal.
	if err = cmp.Or(s.loader.Identity().Proxies.Refusal(), err); endsRun(err) {
		return pipeline.Outcome{Fatal: err}
	}
	if e.Sitemap {
		out.record = nil
	}
	if err != nil {
		out.fail(err)
	}
	if s.earlier != nil && out.record != nil {
		noteChange(out, before)
	}
	// A start that is redone after an outage brings its sitemaps then.
	if e.Start && err == nil && out.maybeSitemap {
		s.startAtSitemap(ctx, out)
	} else if e.Start && s.options.Sitemap && !fetch.MayBeOutage(err) {
		s.findSitemaps(ctx, out)
	}
	return pipeline.Outcome{
		Result: out.result(job.Task.Entry, s.options.Explain), Verdict: verdict, Fault: s.faultOf(e, out, err), Witness: out.witness,
		Committed: func() { s.report(ctx, e, out, err) },
	}
}

func (s *step) guard(ctx context.Context, e queued, job pipeline.Job) (guard fetch.Guard) {
	switch {
	case e.Sitemap:
		guard = s.scope.PrivateGuard(ctx)
	case e.Start:
		guard = s.scope.Guard(ctx, e.Request.URL, filters.All, nil)
	default:
		guard = s.scope.Guard(ctx, e.Request.URL, e.Strategy, s.options.Filter)
	}
	if job.Interval > 0 {
		guard.Pace = func() { s.pacer.Wait(ctx, job.Task.Host, job.Interval) }
	}
	return guard
}

func (s *step) visit(ctx context.Context, visit pageload.Visit, page *Page) (pageload.Verdict, error) {
	loaded, hold, err := s.loader.Open(ctx, visit)
	if loaded == nil {
		return pageload.Verdict{Hold: hold}, err
	}
	defer loaded.Close()
	page.loaded, page.guard = loaded, visit.Guard
	err = s.read(ctx, page)
	out := page.out
	out.warnings, out.lack, out.faults = append(out.warnings, loaded.Warnings()...), loaded.Fault(), loaded.Faults()
	// A page with a fault is read in full, and never held.
	verdict, concluded := loaded.Conclude(ctx, cmp.Or(err, out.lack, out.signIn))
	if err == nil && !errors.Is(concluded, process.ErrLost) {
		return verdict, nil
	}
	return verdict, concluded
}

// read runs the page's handlers, and fills the record.
func (s *step) read(ctx context.Context, page *Page) error {
	err := s.finish(ctx, page, s.fill(ctx, page))
	// Looking for hints scrolls the page, so it comes last.
	if err == nil && page.isStart && page.loaded.IsHTML() {
		page.out.hints, _ = page.loaded.Hints(ctx) // the page has been read, and stands without them
	}
	return err
}

func (s *step) fill(ctx context.Context, page *Page) error {
	loaded, out, response := page.loaded, page.out, page.loaded.Response()
	out.record.FinalURL, out.record.StatusCode = loaded.URL(), response.Status
	if err := s.describe(ctx, page, response.Status >= http.StatusBadRequest); err != nil {
		return err
	}
	out.textLength = len(out.record.Text)
	if s.scope.LoggedIn {
		out.signIn, out.redirected = signInOf(ctx, loaded, page.Request.URL)
	}
	if response.Status >= http.StatusBadRequest {
		return fetch.NewStatusError(response.Status, response.Header)
	}
	if !loaded.IsHTML() {
		out.maybeSitemap = s.maybeSitemap(response)
		return page.stamp(ctx)
	}
	out.sign = s.login.signOn(ctx, loaded)
	if err := s.perform(ctx, page); err != nil {
		return err
	}
	// Exploring spoils the page, and with nothing to scroll or click, the page is already as the record shows it.
	if spec := page.spec; spec.Explore && !spec.Scroll && spec.Click == nil {
		if err := cmp.Or(s.describe(ctx, page, true), page.readContent(ctx)); err != nil {
			return err
		}
	}
	if err := s.options.Router.route(ctx, page, s.options.HandlerTimeout); err != nil {
		return &handlerError{err}
	}
	// The record shows the page after its scrolling and clicking. What exploring does to it is no part of it.
	if spec := loaded.Spec(); spec.Scroll || spec.Click != nil {
		if err := loaded.Unfold(ctx); err != nil {
			return err
		}
	}
	if err := s.describe(ctx, page, true); err != nil {
		return err
	}
	if err := page.readContent(ctx); err != nil {
		return err
	}
	if err := page.enqueueDownloads(ctx); err != nil {
		return err
	}
	if out.record.Incomplete = loaded.Incomplete() || out.redirected; out.redirected {
		out.warnings = append(out.warnings, out.signIn.Error())
	}
	if out.signIn == nil && page.Request.Method == http.MethodGet {
		out.witness = pageload.Witness{URL: page.Request.URL, TextLength: out.textLength}
	}
	return page.stamp(ctx)
}

// describe puts what the page says in its record. On a page that is scrolled, clicked or has steps, the HTML waits for the last call.
func (s *step) describe(ctx context.Context, page *Page, last bool) error {
	loaded, record, spec := page.loaded, page.out.record, page.loaded.Spec()
	content, err := loaded.Content(ctx)
	record.Title, record.Text, record.Metadata, record.Rendered = content.Title, content.Text, content.Metadata(), string(loaded.Rendered())
	if unfolds := spec.Scroll || spec.Click != nil || len(spec.Steps) > 0; err == nil && s.options.SaveHTML && record.HTML == "" && (last || !unfolds) {
		record.HTML, err = loaded.HTML(ctx)
	}
	return err
}

// mostRepeats keeps a request that fails on every page from burying the other messages.
const mostRepeats = 5

// report says what there is to say of a task, once its outcome is final.
func (s *step) report(ctx context.Context, e queued, out *findings, err error) {
	s.committed.Send()
	log := s.options.Logger
	s.loader.GiveUpOn(out.faults, false)
	for _, warning := range out.warnings {
		count, _ := s.warned.Get(warning)
		if s.warned.Add(warning, count+1); count == mostRepeats-1 {
			warning += " (not repeated for further pages)"
		}
		if count < mostRepeats {
			log.Warn(warning, "url", e.Request.URL)
		}
	}
	for _, hint := range out.hints {
		log.Info(hint, "url", e.Request.URL, "hint", true)
	}
	switch {
	case err == nil:
	case e.Sitemap:
		log.Warn("the sitemap could not be read: "+weburl.Mask(err.Error()), "url", e.Request.URL)
	case s.options.Router.Failed != nil:
		s.options.Router.Failed(ctx, e.Request, err)
	}
}
