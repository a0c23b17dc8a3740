package visit

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

// longestPauseAlone is the longest Retry-After that is waited out for a page outside the queue.
const longestPauseAlone = time.Minute

// A Single is a page to visit outside the queue.
type Single struct {
	Request *extract.Request
	// Purpose is Alone or Offline.
	Purpose Purpose
	// Depth is what handlers are told. With more than 0, the page is visited on a crawl's behalf, and Options.Failed is not told.
	Depth int
	Open  func(live.Spec) (*pageload.Page, error)
}

// VisitAlone tries a page until it has a record. It returns an error only if no page would fare better.
func (r *Visitor) VisitAlone(ctx context.Context, page Single) (*record.Record, error) {
	v := &Visit{Visitor: r, Entry: Entry{Request: page.Request}, Purpose: page.Purpose, Depth: page.Depth}
	v.last = reading(func(context.Context) (*pageload.Page, *pageload.Hold, error) {
		loaded, err := page.Open(v.Spec().Spec)
		return loaded, nil, err
	})
	v.Reset()
	var pause time.Duration
	err := WithRetries(ctx, r.Retries, func() (bool, error) {
		if err := process.Pause(ctx, pause); err != nil {
			return false, err
		}
		err := r.run(ctx, v)
		pause = fetch.RetryAfter(cmp.Or(v.Missing, err))
		return (isRetriable(err) || v.Missing != nil) && !endsRun(err) && pause <= longestPauseAlone, err
	})
	step, inStep := errors.AsType[*interact.StepError](err)
	switch {
	case inStep && ctx.Err() != nil:
		return nil, &interact.StepError{Step: step.Step, Err: context.Cause(ctx)}
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case endsRun(err):
		return nil, err
	case err != nil:
		v.fail(err)
	}
	v.Record.FinalURL = cmp.Or(v.Record.FinalURL, page.Request.URL)
	v.logMessages()
	if err != nil && page.Depth == 0 && r.Failed != nil {
		r.Failed(ctx, page.Request, err)
	}
	// A stored record comes back with plain values in its data, and so does this one.
	encoded, err := plainjson.Marshal(v.Record)
	if err != nil {
		return nil, err
	}
	return record.Decode(encoded)
}
