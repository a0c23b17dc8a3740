// Package pipeline runs a crawl: it takes tasks from the store as the scheduler allows, has each one stepped,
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

// A Step makes one attempt at a job. It is called concurrently.
type Step func(context.Context, Job) Outcome

// A Job is a task, and what earlier steps have left for it.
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
	// Sample asks only whether a full load agrees with this held reading.
	Sample *pageload.Hold
}

// An Outcome is what a step found. Nothing in it takes effect before the store commits it.
type Outcome struct {
	// Result is the record and the new Requests. With Err, it is what to commit if there is no retry.
	Result store.Result
	// Committed, unless it is nil, is called once Result is stored.
	Committed func()
	Err       error
	// Retriable is set if another attempt may not meet Err.
	Retriable bool

	// Fatal ends the run.
	Fatal error
	// CrawlDelay is news for the scheduler, which comes before the host's page is requested.
	CrawlDelay *time.Duration
	pageload.Verdict
	// Agreed answers Job.Sample.
	Agreed bool
}

// A page is a task in hand.
type page struct {
	job   Job
	order int
	// outcome is the last reading, and batch is set while the page is that batch's sample.
	outcome Outcome
	batch   *shortcut.Batch[*page]
}

func (p *page) host() string { return p.job.Task.Host }
