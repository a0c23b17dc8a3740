package pipeline

import (
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/shortcut"
)

// hold keeps a page that waits for a trial or a sample.
func (r *run) hold(p *page, outcome Outcome) {
	now, hold := time.Now(), outcome.Hold
	if p.outcome, p.job.Document = outcome, hold.Document; hold.Snapshot == nil {
		r.onTrial = append(r.onTrial, p)
		return
	}
	r.worked(p)
	r.scheduler.Release(now, p.host())
	r.held.Hold(now, hold.Guess, p, p.order, len(hold.Document.Body))
}

// takeSamples readies the samples that are due. It returns the time of the next, and whether there were any.
func (r *run) takeSamples(starving bool) (next time.Time, sampled bool) {
	urgency := shortcut.Calm
	if starving && !r.scheduler.Full() || len(r.inHand) >= r.Concurrency+mostHeld {
		if urgency = shortcut.Starving; r.busy == 0 {
			urgency = shortcut.Idle
			r.settleSignIns()
		}
	}
	due, next := r.held.Due(time.Now(), urgency)
	for _, batch := range due {
		p := batch.Sample
		p.batch = batch
		r.ready = append(r.ready, p)
	}
	return next, len(due) > 0
}

func (r *run) sampled(p *page, agreed bool) {
	r.scheduler.Release(time.Now(), p.host())
	if agreed {
		r.agreed = append(r.agreed, p.batch)
	} else {
		r.redoInFull(p.batch)
	}
	p.batch = nil
}

func (r *run) redoInFull(batch *shortcut.Batch[*page]) {
	for _, p := range batch.Pages {
		p.job.InFull = true
	}
	r.ready = append(r.ready, batch.Pages...)
}

// resumeWaiting moves on each page whose wait is over. They go before the pages that are still queued.
func (r *run) resumeWaiting() {
	r.agreed = slices.DeleteFunc(r.agreed, func(batch *shortcut.Batch[*page]) bool {
		stands, settled := batch.Guess.Stands()
		if !stands {
			r.redoInFull(batch)
		} else if settled {
			r.commitBatch(batch)
		}
		return settled
	})
	r.onTrial = slices.DeleteFunc(r.onTrial, func(p *page) bool {
		over := !p.outcome.Hold.Guess.Site.InTrial(p.outcome.Hold.Template)
		if over {
			r.start(p)
		}
		return over
	})
	r.ready = slices.DeleteFunc(r.ready, func(p *page) bool {
		admitted := r.scheduler.Readmit(time.Now(), p.host())
		if admitted {
			r.start(p)
		}
		return admitted
	})
}

func (r *run) commitBatch(batch *shortcut.Batch[*page]) {
	for _, p := range batch.Pages {
		r.store(p, false, func() error { return r.commit(p) })
	}
}
