// Package schedule decides who goes next: each host's share, pace and retries. The time is passed in, and it does no I/O.
package schedule

import (
	"container/heap"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// mostIdleHosts bounds the hosts that are remembered while they have no work.
	mostIdleHosts = 10_000
	// linger is how long a host keeps its share after its last page, since that page's links may be on their way.
	linger = 250 * time.Millisecond
)

// A Scheduler hands out slots, each for one page of one host. It is not for concurrent use.
type Scheduler struct {
	concurrency int
	interval    time.Duration

	// busy has the hosts with work queued or loading, and idle the others.
	busy map[string]*host
	idle *simplelru.LRU[string, *host]
	// ready has the hosts that may start a page now, and waiting those that may when their turn comes.
	ready, waiting hostHeap
	active         int
	tickets        int
	lastIdle       *host
	lingerUntil    time.Time
}

// New returns a Scheduler with that many slots. rate is the most pages a second from one host, or 0 for no limit.
func New(concurrency int, rate float64) *Scheduler {
	s := &Scheduler{concurrency: concurrency, busy: map[string]*host{}}
	s.idle, _ = simplelru.NewLRU[string, *host](mostIdleHosts, nil) // the size is positive
	// The host with the least in hand goes first, so that a slow one can't crowd the others out.
	s.ready.less = func(a, b *host) bool { return a.active < b.active || a.active == b.active && a.ticket < b.ticket }
	s.waiting.less = func(a, b *host) bool { return a.notBefore().Before(b.notBefore()) }
	if rate > 0 {
		s.interval = time.Duration(min(float64(time.Second)/rate, float64(24*time.Hour)))
	}
	return s
}

// Full reports whether every slot is taken.
func (s *Scheduler) Full() bool { return s.active >= s.concurrency }

// Offer notes that the host has pages queued.
func (s *Scheduler) Offer(now time.Time, name string) {
	s.update(now, name, func(h *host) { h.hasWork = true })
}

// Admit takes a slot for the host that goes next, if one may. It returns the least time until that host's next page.
func (s *Scheduler) Admit(now time.Time) (name string, interval time.Duration, ok bool) {
	for len(s.waiting.hosts) > 0 && !s.waiting.hosts[0].notBefore().After(now) {
		s.place(now, s.waiting.hosts[0])
	}
	if s.Full() || len(s.ready.hosts) == 0 || s.ready.hosts[0].active >= s.share(now, s.ready.hosts[0]) {
		return "", 0, false
	}
	h := s.ready.hosts[0]
	interval = max(s.interval, h.crawlDelay)
	s.active, s.tickets = s.active+1, s.tickets+1
	h.active, h.ticket, h.turn = h.active+1, s.tickets, now.Add(interval)
	s.place(now, h)
	return h.name, interval, true
}

// share keeps a quarter of the slots from each host while another has work.
func (s *Scheduler) share(now time.Time, h *host) int {
	if len(s.busy) > 1 || s.lastIdle != h && now.Before(s.lingerUntil) {
		return max(1, s.concurrency-max(1, s.concurrency/4))
	}
	return s.concurrency
}

// Readmit takes a slot for a page whose document has been fetched, and so needs no turn.
func (s *Scheduler) Readmit(now time.Time, name string) (ok bool) {
	s.update(now, name, func(h *host) {
		if ok = !s.Full() && h.active < h.limit && !h.suspended && !h.pausedUntil.After(now); ok {
			s.active, h.active = s.active+1, h.active+1
		}
	})
	return ok
}

// Release gives a slot back.
func (s *Scheduler) Release(now time.Time, name string) {
	s.update(now, name, func(h *host) { s.active, h.active = s.active-1, h.active-1 })
}

// Withdraw gives back a slot, and its turn, for which the host had no page after all.
func (s *Scheduler) Withdraw(now time.Time, name string) {
	s.update(now, name, func(h *host) { h.hasWork, h.turn = false, time.Time{} })
	s.Release(now, name)
}

// Wake returns when time alone may let Admit succeed, or the zero time.
func (s *Scheduler) Wake(now time.Time) (at time.Time) {
	if s.lingerUntil.After(now) {
		at = s.lingerUntil
	}
	if len(s.waiting.hosts) > 0 {
		if turn := s.waiting.hosts[0].notBefore(); at.IsZero() || turn.Before(at) {
			at = turn
		}
	}
	return at
}

func (s *Scheduler) update(now time.Time, name string, change func(*host)) {
	h := s.busy[name]
	if h == nil {
		if h, _ = s.idle.Peek(name); h == nil {
			h = &host{name: name, limit: s.concurrency, ticket: s.tickets}
		}
	}
	change(h)
	s.place(now, h)
}

// place files a host by its state.
func (s *Scheduler) place(now time.Time, h *host) {
	if h.heap != nil {
		heap.Remove(h.heap, h.index)
	}
	if !h.hasWork && h.active == 0 && !h.suspended && !h.pausedUntil.After(now) {
		if s.busy[h.name] != nil {
			s.lastIdle, s.lingerUntil = h, now.Add(linger)
		}
		delete(s.busy, h.name)
		s.idle.Add(h.name, h)
		return
	}
	s.busy[h.name] = h
	s.idle.Remove(h.name)
	switch {
	case h.suspended:
	case h.notBefore().After(now):
		heap.Push(&s.waiting, h)
	case h.hasWork && h.active < h.limit && (h.knowsDelay || h.active == 0):
		heap.Push(&s.ready, h)
	}
}
