// Package pipeline runs a crawl: it takes tasks from the store as the scheduler allows, has each one visited,
// and stores the outcomes. One goroutine owns the state, and all that waits is data.
package pipeline

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A Visitor does a run's work on pages. It is called concurrently.
type Visitor interface {
	// Visit makes one attempt at a job.
	Visit(context.Context, Job) Outcome
	// Check reports whether a full load agrees with the job's held reading.
	Check(context.Context, Job, *pageload.Hold) bool
	// Probe asks whether a page that has worked still does. Outcome.Fault is the answer.
	Probe(context.Context, Probe) Outcome
}

// A Job is a task, and what earlier visits have left for it.
type Job struct {
	Task *store.Task
	// CrawlDelay is what the scheduler has been told of the host's robots.txt, or nil.
	CrawlDelay *time.Duration
	// Interval is the least time between two of the host's pages.
	Interval time.Duration
	// Document is the page's response, if it has been fetched.
	Document *fetch.Exchange
	// InFull rules shortcuts out.
	InFull bool
}

// A Suspect is what a fault may be a sign of, beyond its own page.
type Suspect int

// A probe of the same kind tells whether it is.
const (
	Nothing Suspect = iota
	ServerDown
	AppDown
	RobotsDown
	LoginLost
)

// A Probe is a request for a page that has worked.
type Probe struct {
	pageload.Witness
	Suspect Suspect
	// Lenient lets a page that draws what it did before pass, whatever request has failed.
	Lenient bool
}

// A Fault is why a page failed, or may lack something.
type Fault struct {
	Err error
	// Retriable is set if another attempt may not meet Err.
	Retriable bool
	Suspect   Suspect
	// Witness is a page that the visitor knows to have worked on this host, if there is one.
	Witness pageload.Witness
	// Redirected is set if the page was sent to a sign-in form.
	Redirected bool
	// Unproven names a request of the page that has never worked, if it lacks only such ones.
	Unproven string
}

// An Outcome is what a visit found. Nothing in it takes effect before the store commits it.
type Outcome struct {
	// Result is the record and the new Requests. With a Fault, it is what to commit if there is no retry.
	Result store.Result
	// Committed, unless it is nil, is called once Result is stored.
	Committed func()
	Fault     *Fault
	// Witness is set for a page that worked, and can be asked for again.
	Witness pageload.Witness

	// Unrepeatable is set if the visit may have changed the site. Result is then stored even if the run is ending.
	Unrepeatable bool
	// Fatal ends the run.
	Fatal error
	// CrawlDelay is news for the scheduler, which comes before the host's page is requested.
	CrawlDelay *time.Duration
	pageload.Verdict
}

// A page is a task in hand.
type page struct {
	job     Job
	order   int
	started time.Time
	// outcome is the last reading, and batch is set while the page is that batch's sample.
	outcome Outcome
	batch   *shortcut.Batch[*page]
}

func (p *page) host() string { return p.job.Task.Host }
