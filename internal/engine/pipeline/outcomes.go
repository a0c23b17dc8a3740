package pipeline

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

const (
	// longestRetryAfter is the longest that a server can ask a crawl to wait. Past it, the page fails.
	longestRetryAfter = 15 * time.Minute
	// noticeableWait is the shortest wait that is explained, so that a polite crawl does not look like a hung one.
	noticeableWait = time.Second
)

// receive acts on the outcome of a page's step. The page has its slot.
func (r *run) receive(p *page, outcome Outcome) {
	now := time.Now()
	switch {
	case r.ctx.Err() != nil:
	case outcome.Fatal != nil:
		r.stop(outcome.Fatal)
	case outcome.CrawlDelay != nil:
		if *outcome.CrawlDelay >= noticeableWait {
			r.Logger.Info(fmt.Sprintf("the robots.txt of %s asks for %v between pages", p.host(), *outcome.CrawlDelay))
		}
		r.scheduler.SetCrawlDelay(now, p.host(), *outcome.CrawlDelay)
		r.start(p)
	case p.batch != nil:
		r.scheduler.Release(now, p.host())
		r.sampled(p, outcome.Agreed)
	case outcome.Redo != nil:
		p.job.Document, p.job.InFull = outcome.Redo, true
		r.start(p)
	case outcome.Hold != nil:
		r.hold(p, outcome)
	default:
		r.finish(p, outcome)
	}
}

// finish commits a page or has it tried again, and then frees its slot.
func (r *run) finish(p *page, outcome Outcome) {
	now, task := time.Now(), p.job.Task
	var pause time.Duration
	if status, is := errors.AsType[*fetch.StatusError](outcome.Err); is {
		r.scheduler.Answered(now, task.Host, status.StatusCode == http.StatusTooManyRequests || status.StatusCode == http.StatusServiceUnavailable)
		if outcome.Retriable = outcome.Retriable && status.RetryAfter <= longestRetryAfter; outcome.Retriable {
			pause = status.RetryAfter
		}
	} else if outcome.Err == nil {
		r.scheduler.Answered(now, task.Host, false)
	}
	if r.scheduler.Pause(now, task.Host, pause); pause >= noticeableWait {
		r.Logger.Info(fmt.Sprintf("%s asks for a pause of %v", task.Host, pause.Round(time.Second)))
	}
	r.store(p, true, func() error {
		if pause > 0 {
			if err := r.queue.Pause(r.ctx, task.Host, pause); err != nil {
				return err
			}
		}
		if outcome.Retriable && task.Attempts < r.Retries {
			return r.queue.Retry(r.ctx, task, max(schedule.Backoff(task.Attempts), pause))
		}
		return r.commit(task, outcome)
	})
}

func (r *run) commit(task *store.Task, outcome Outcome) error {
	err := r.queue.Commit(r.ctx, task, outcome.Result)
	if err == nil && outcome.Committed != nil {
		outcome.Committed()
	}
	return err
}

// store ends a page's task by write, and then frees its slot if it has one.
func (r *run) store(p *page, hasSlot bool, write func() error) {
	r.spawn(func() func() {
		err := write()
		return func() {
			if delete(r.inHand, p); hasSlot {
				r.scheduler.Release(time.Now(), p.host())
			}
			if err != nil && !errors.Is(err, store.ErrStale) {
				r.stop(err)
			}
		}
	})
}
