package pipeline

import (
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
)

// A retrial finds out whether a request that has never worked ever will, such as a beacon that every page sends.
// One page is tried again for it, and the others that lack it wait with their records.
type retrial struct {
	page     *page
	attempts int
	waiting  []*page
}

// retryUnproven takes a failed page that lacks only such requests.
func (r *run) retryUnproven(p *page) {
	key := p.outcome.Fault.Unproven
	if r.broken.Contains(key) {
		r.store(p, false, func() error { return r.commit(p) })
		return
	}
	open := r.retrials[key]
	if open == nil {
		open = &retrial{page: p, attempts: p.job.Task.Attempts}
		r.retrials[key] = open
	}
	switch {
	case open.page != p:
		open.waiting = append(open.waiting, p)
	// The page stays in hand, since another worker might get it from the store.
	case open.attempts < r.Retries:
		backoff := schedule.Backoff(open.attempts)
		open.attempts++
		p.job.Document, p.job.InFull = nil, true
		r.spawn(func() func() {
			_ = process.Pause(r.ctx, backoff) // a run that has ended starts no page
			return func() { r.ready = append(r.ready, p) }
		})
	default:
		r.broken.Add(key, struct{}{})
		delete(r.retrials, key)
		for _, p := range append(open.waiting, p) {
			r.store(p, false, func() error { return r.commit(p) })
		}
	}
}

// endRetrials gives the waiting pages their own retries, once the page that stood for them has fared otherwise.
func (r *run) endRetrials() {
	for key, open := range r.retrials {
		if fault := open.page.outcome.Fault; r.inHand[open.page] && fault != nil && fault.Unproven == key {
			continue
		}
		delete(r.retrials, key)
		for _, p := range open.waiting {
			r.retryOrCommit(p)
		}
	}
}
