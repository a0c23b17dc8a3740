package pipeline

import (
	"errors"
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

// noticeableWait is the shortest wait that is explained, so that a polite crawl does not look like a hung one.
const noticeableWait = time.Second

// receive acts on the outcome of a page's visit. The page has its slot.
func (r *run) receive(p *page, outcome Outcome) {
	now := time.Now()
	switch {
	case r.ctx.Err() != nil:
		p.outcome = outcome
	case outcome.Fatal != nil:
		r.stop(outcome.Fatal)
	case outcome.CrawlDelay != nil:
		if *outcome.CrawlDelay >= noticeableWait {
			r.Logger.Info(fmt.Sprintf("the robots.txt of %s asks for %v between pages", p.host(), *outcome.CrawlDelay))
		}
		r.scheduler.SetCrawlDelay(now, p.host(), *outcome.CrawlDelay)
		r.start(p)
	case outcome.Redo != nil:
		p.job.Document, p.job.InFull = outcome.Redo, true
		r.start(p)
	case outcome.Hold != nil:
		r.hold(p, outcome)
	case outcome.Fault != nil:
		p.outcome = outcome
		r.failed(p)
		r.scheduler.Release(now, p.host())
	default:
		p.outcome = outcome
		r.worked(p)
		r.store(p, true, func() error { return r.commit(p) })
	}
}

// spendAttempt spends one of a failed page's attempts. After the last, its record is committed.
func (r *run) spendAttempt(p *page) {
	if fault := p.outcome.Fault; fault.Retriable && fault.Unproven != "" {
		r.retryUnproven(p)
	} else {
		r.retryOrCommit(p)
	}
}

func (r *run) retryOrCommit(p *page) {
	r.store(p, false, func() error {
		if task := p.job.Task; p.outcome.Fault.Retriable && task.Attempts < r.Retries {
			return r.queue.Retry(r.ctx, task, schedule.Backoff(task.Attempts))
		}
		return r.commit(p)
	})
}

// requeue gives a failed page back, with no attempt spent.
func (r *run) requeue(p *page) {
	r.store(p, false, func() error { return r.queue.Release(r.ctx, p.job.Task) })
}

// tell writes to the store, for the other processes of a fleet.
func (r *run) tell(write func() error) {
	r.spawn(func() func() {
		if err := write(); err != nil {
			r.stop(err)
		}
		return func() {}
	})
}

func (r *run) commit(p *page) error {
	err := r.queue.Commit(r.ctx, p.job.Task, p.outcome.Result)
	if err == nil && p.outcome.Committed != nil {
		p.outcome.Committed()
	}
	return err
}

// store ends a page's task by write, and then frees its slot if it has one.
func (r *run) store(p *page, hasSlot bool, write func() error) {
	r.spawn(func() func() {
		err := write()
		return func() {
			if err == nil || errors.Is(err, store.ErrStale) {
				delete(r.inHand, p)
			}
			if hasSlot {
				r.scheduler.Release(time.Now(), p.host())
			}
			if err != nil && !errors.Is(err, store.ErrStale) {
				r.stop(err)
			}
		}
	})
}
