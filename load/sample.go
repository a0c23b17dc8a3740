package load

import (
	"context"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/internal/visit"
)

const (
	// A batch of guesses shares one sample. Batches grow as samples agree.
	firstBatch, largestBatch = 5, 64
	// longestHold keeps a slow crawl's records flowing.
	longestHold = 20 * time.Second
	// A batch that holds this many bytes of documents is full too.
	batchBytes = 32 << 20
)

type batchKey struct {
	site     *site
	shortcut shortcut
}

// A batch is guesses that wait for one sample. That is the one with the last turn, whichever is read last,
// so that a page never speaks for those that come after it on the site.
type batch struct {
	count, bytes int
	last         *Page
	// called is closed when the sample is to be taken, and done when it has been.
	called, done chan struct{}
	agreed       bool
}

type sampler struct {
	mu   sync.Mutex
	open map[batchKey]*batch
}

// await holds a guessed page until its batch's sample has been checked, and reports whether that agreed.
// The slot may be released when it returns.
func (s *sampler) await(ctx context.Context, p *Page, slot visit.Slot) bool {
	p.closeTabs()
	// Only the bytes are needed from here on, and the tree is many times their size.
	p.document = nil
	b, full := s.join(p)
	// A sample that is to be taken at once keeps its slot for that.
	if !full || b.last != p {
		slot.Release()
	}
	timer := time.NewTimer(longestHold)
	defer timer.Stop()
	select {
	case <-b.called:
	case <-timer.C:
		s.call(func(open *batch) bool { return open == b })
	case <-ctx.Done():
		return false
	}
	if b.last == p {
		b.agreed = slot.Acquire(ctx) == nil && p.check(ctx) == nil && !p.refuted
		p.closeTabs()
		close(b.done)
	}
	select {
	case <-b.done:
		return b.agreed
	case <-ctx.Done():
		return false
	}
}

func (s *sampler) join(p *Page) (b *batch, full bool) {
	key := batchKey{p.guess.site, p.guess.shortcut}
	size := key.site.batchSize()
	s.mu.Lock()
	defer s.mu.Unlock()
	if b = s.open[key]; b == nil {
		if s.open == nil {
			s.open = map[batchKey]*batch{}
		}
		b = &batch{called: make(chan struct{}), done: make(chan struct{})}
		s.open[key] = b
	}
	b.count++
	b.bytes += len(p.plan.Document.Body)
	if b.last == nil || p.turn > b.last.turn {
		b.last = p
	}
	if full = b.count >= size || b.bytes >= batchBytes; full {
		delete(s.open, key)
		close(b.called)
	}
	return b, full
}

func (s *site) batchSize() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return min(max(firstBatch, s.pages/2), largestBatch)
}

// call has the samples of the chosen batches taken now.
func (s *sampler) call(chosen func(*batch) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, b := range s.open {
		if chosen(b) {
			delete(s.open, key)
			close(b.called)
		}
	}
}

// Hurry takes samples now, since the crawl has run out of pages, and those that are held may lead to more.
func (l crawlLoader) Hurry(urgency visit.Urgency) {
	l.sites.samples.call(func(b *batch) bool { return urgency == visit.Idle || b.count >= 2*firstBatch })
}
