package crawl

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/record"
)

// An Attempt is one try at a page, as Options.Observe gets it.
type Attempt struct {
	// Record is the page's record, once it is stored. It is nil if the attempt failed and the page will be tried again.
	Record *Record
	// Duration is how long the Record took to load and read.
	Duration time.Duration
}

// A signallingVisitor tells of each visit that has been stored: committed, and observe unless that is nil.
type signallingVisitor struct {
	*visit.Visitor
	committed store.Signal
	observe   func(Attempt)
}

func (s signallingVisitor) Visit(ctx context.Context, job pipeline.Job) pipeline.Outcome {
	began := time.Now()
	outcome := s.Visitor.Visit(ctx, job)
	took, finish, committed := time.Since(began), outcome.Result.Finish, outcome.Committed
	if committed == nil {
		return outcome
	}
	var stored []byte
	outcome.Result.Finish = func(depth int, fates [][]store.Fate) (store.Final, error) {
		final, err := finish(depth, fates)
		stored = final.Record
		return final, err
	}
	outcome.Committed = func() {
		s.committed.Send()
		committed()
		// A sitemap has no record.
		if s.observe == nil || stored == nil {
			return
		}
		if r, err := record.Decode(stored); err == nil {
			s.observe(Attempt{Record: r, Duration: took})
		}
	}
	return outcome
}

type retryReporter struct {
	store.Queue
	observe func(Attempt)
}

func (q retryReporter) Retry(ctx context.Context, task *store.Task, after time.Duration) error {
	err := q.Queue.Retry(ctx, task, after)
	if err == nil && q.observe != nil {
		q.observe(Attempt{})
	}
	return err
}

// BrowserRestarts counts the browsers that have replaced one that died, froze or had done its share of pages.
func (c *Crawler) BrowserRestarts() int { return c.loader.BrowserRestarts() }
