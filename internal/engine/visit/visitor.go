package visit

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A Spec is what a route asks of its pages.
type Spec struct {
	live.Spec
	// Fingerprint names all the options that decide what the record of one response holds.
	Fingerprint string
}

// ReadWith is record.Record's, for a page whose links were chosen or simply followed.
func (s Spec) ReadWith(choseLinks bool) string {
	if choseLinks {
		return s.Fingerprint + "+"
	}
	return s.Fingerprint
}

// Options are what all visits share. The names that crawl.Options has mean the same.
type Options struct {
	Loader *pageload.Loader
	Scope  *scope.Scope
	// Queue is nil if pages are only visited alone.
	Queue    store.Queue
	Features []Feature
	SpecOf   func(label string) Spec
	// Handle is called for a good HTML page, and Finish, unless it is nil, last for each response that was read.
	Handle, Finish Func
	Failed         func(context.Context, *extract.Request, error)

	Strategy                         filters.Strategy
	Filter                           filters.Filter
	KeepFragments, SaveHTML, Explain bool
	MaxDepth                         *int
	Retries                          int
	Logger                           *slog.Logger
}

// A Visitor visits pages, for a queue or one by one. It is safe for concurrent use.
type Visitor struct {
	Options
	Pacer *fetch.Pacer
	// run is the features' Around, around a visit's last.
	run Func
	// warned counts the pages that have had each warning.
	warned *lru.Cache[string, int]
}

// New makes no request.
func New(o Options) *Visitor {
	r := &Visitor{Options: o, Pacer: fetch.NewPacer(), run: func(ctx context.Context, v *Visit) error { return v.last(ctx, v) }}
	r.warned, _ = lru.New[string, int](1000) // the size is positive
	for _, feature := range slices.Backward(o.Features) {
		if feature.Around != nil {
			r.run = feature.Around(r.run)
		}
		if feature.Transport != nil {
			o.Loader.Identity().Egress.Intercept = feature.Transport
		}
	}
	return r
}

// Begin readies the features for a crawl.
func (r *Visitor) Begin(ctx context.Context) error {
	for _, feature := range r.Features {
		if feature.Start == nil {
			continue
		}
		if err := feature.Start(ctx); err != nil {
			return err
		}
	}
	return nil
}

// IsQueued reports whether a key is known already.
func (r *Visitor) IsQueued(ctx context.Context, key string) (bool, error) {
	if r.Queue == nil {
		return false, nil
	}
	return r.Queue.Has(ctx, key)
}

// Do has the features wrap last, as a visit to the Request.
func (r *Visitor) Do(ctx context.Context, purpose Purpose, request *extract.Request, last Func) (*Visit, error) {
	v := &Visit{Visitor: r, Entry: Entry{Request: request}, Purpose: purpose, last: last}
	v.Reset()
	return v, r.run(ctx, v)
}

// visitOf returns the visit that a job asks for.
func (r *Visitor) visitOf(ctx context.Context, job pipeline.Job) (*Visit, error) {
	e, err := DecodeEntry(job.Task.Entry)
	if err != nil {
		return nil, err
	}
	v := &Visit{Visitor: r, Entry: e, Depth: job.Task.Depth, Rank: job.Task.Rank}
	guard := r.Scope.Guard(ctx, e.Request.URL, e.Strategy, r.Filter)
	if e.Start {
		guard = r.Scope.StartGuard(ctx, e.Request.URL)
	}
	if job.Interval > 0 {
		guard.Pace = func() { r.Pacer.Wait(ctx, job.Task.Host, job.Interval) }
	}
	v.Load = pageload.Visit{
		Request: e.Request, Spec: v.Spec().Spec, Guard: guard, ReferrerPolicy: e.ReferrerPolicy,
		Document: job.Document, InFull: job.InFull || job.Task.Attempts > 0,
	}
	v.last = reading(func(ctx context.Context) (*pageload.Page, *pageload.Hold, error) { return r.Loader.Open(ctx, v.Load) })
	v.Reset()
	return v, nil
}

// Visit makes one attempt at a job.
func (r *Visitor) Visit(ctx context.Context, job pipeline.Job) pipeline.Outcome {
	v, err := r.visitOf(ctx, job)
	if err != nil {
		return pipeline.Outcome{Fatal: err}
	}
	delay, err := r.crawlDelay(ctx, v.Request)
	if err == nil && (job.CrawlDelay == nil || *job.CrawlDelay != delay) {
		return pipeline.Outcome{CrawlDelay: &delay}
	}
	mark := v.markSending(ctx, job.Task)
	if err == nil {
		err = r.run(ctx, v)
	}
	own, fatal := v.unmarked(job.Task.Entry)
	if fatal = cmp.Or(fatal, mark.end(ctx, v.HasSent)); fatal != nil {
		return pipeline.Outcome{Fatal: fatal}
	}
	// A request that the page made in the browser may have met the refusal.
	err = cmp.Or(r.Loader.Identity().Egress.Proxies.Refusal(), err)
	if endsRun(err) {
		return pipeline.Outcome{Fatal: err}
	}
	if err != nil {
		v.fail(err)
	}
	for _, feature := range r.Features {
		if feature.Done == nil {
			continue
		}
		if fatal := feature.Done(ctx, v, err); fatal != nil {
			return pipeline.Outcome{Fatal: fatal}
		}
	}
	// A held page is only data.
	v.Page, v.Selected, v.listed, v.Load.Document = nil, nil, nil, nil
	return pipeline.Outcome{
		Result: v.result(own), Verdict: v.Verdict, Fault: v.faultOf(err), Witness: v.Witness, Unrepeatable: v.HasSent,
		Committed: func() { v.stored(ctx, err) },
	}
}

// crawlDelay returns what the robots.txt of a Request's host asks for.
func (r *Visitor) crawlDelay(ctx context.Context, request *extract.Request) (time.Duration, error) {
	// The name may lead elsewhere than it did for the process that queued the link.
	if err := r.Loader.CheckAddress(ctx, request.Source, request.URL); err != nil {
		return 0, err
	}
	rules, err := r.Scope.Robots.RulesFor(ctx, request.URL)
	if err != nil || r.Loader.Identity().Egress.Offline {
		return 0, err
	}
	return rules.Delay(), nil
}

// Check reports whether a full load agrees with a held reading.
func (r *Visitor) Check(ctx context.Context, job pipeline.Job, held *pageload.Hold) bool {
	v, err := r.visitOf(ctx, job)
	return err == nil && r.Loader.Check(ctx, v.Load, held)
}
