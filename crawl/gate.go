package crawl

import (
	"context"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/internal/visit"
)

const (
	// mostHeld bounds the pages that have given up their slots to wait for a sample.
	mostHeld = 256
	// recoveryPages is how many good pages win a throttled host one more slot.
	recoveryPages = 20
	// throttleWave is the time within which refusals count as one, since they answer requests sent together.
	throttleWave = time.Second
	// mostIdleHosts is how many hosts are remembered before the idle ones are forgotten.
	mostIdleHosts = 10_000
)

// A gate limits how many pages load at once, overall and on each host. It is a store.Gate.
type gate struct {
	concurrency int
	interval    time.Duration
	hurry       func(visit.Urgency)
	changed     chan struct{}

	mu sync.Mutex
	// inHand counts tasks, active those of them that hold a slot, and waiting those that want theirs back.
	inHand, active, waiting int
	freed                   chan struct{} // closed and replaced when a slot is released
	starving                bool
	hosts                   map[string]*host
}

type host struct {
	active, limit, good int
	throttledAt         time.Time
	// delay is the Crawl-delay. Until known is set, robots.txt has not been read, and one page goes alone.
	delay time.Duration
	known bool
	// turn is when the next request may be sent.
	turn time.Time
}

func newGate(o Options, hurry func(visit.Urgency)) *gate {
	g := &gate{concurrency: o.Concurrency, hurry: hurry, changed: make(chan struct{}, 1), freed: make(chan struct{}), hosts: map[string]*host{}}
	if o.Rate > 0 {
		g.interval = time.Duration(min(float64(time.Second)/o.Rate, float64(24*time.Hour)))
	}
	return g
}

func (g *gate) Changed() <-chan struct{} { return g.changed }

func (g *gate) Full() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.full()
}

func (g *gate) full() bool {
	return g.active+g.waiting >= g.concurrency || g.inHand >= g.concurrency+mostHeld
}

func (g *gate) host(name string) *host {
	if g.hosts[name] == nil {
		if len(g.hosts) >= mostIdleHosts {
			g.forgetIdleHosts()
		}
		g.hosts[name] = &host{limit: g.concurrency}
	}
	return g.hosts[name]
}

func (g *gate) forgetIdleHosts() {
	for name, h := range g.hosts {
		if h.active == 0 && time.Now().After(h.turn) {
			delete(g.hosts, name)
		}
	}
}

func (g *gate) Enter(name string) (time.Duration, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	h := g.host(name)
	limit := h.limit
	if !h.known {
		limit = 1
	} else if len(g.hosts) > 1 {
		// A slow host must leave room for links to the others that have yet to be found.
		limit = min(limit, max(1, g.concurrency-max(1, g.concurrency/4)))
	}
	if g.full() || h.active >= limit {
		return 0, false
	}
	g.inHand++
	g.active++
	h.active++
	return max(g.interval, h.delay), true
}

func (g *gate) Leave(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inHand--
	g.active--
	g.host(name).active--
	g.announce()
}

func (g *gate) Starving() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.starving = true
	g.hurrySamples()
}

// hurrySamples frees the held pages when there is nothing else to do.
func (g *gate) hurrySamples() {
	switch blocked := g.starving || g.inHand >= g.concurrency+mostHeld; {
	case blocked && g.active+g.waiting == 0:
		g.hurry(visit.Idle)
	case blocked:
		g.hurry(visit.Starving)
	}
}

func (g *gate) announce() {
	if g.waiting > 0 {
		close(g.freed)
		g.freed = make(chan struct{})
	}
	select {
	case g.changed <- struct{}{}:
	default:
	}
}

// setDelay notes that the host's robots.txt has been dealt with, and reports whether the delay is news.
func (g *gate) setDelay(name string, delay time.Duration) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	h := g.host(name)
	if h.known && h.delay == delay {
		return false
	}
	h.known, h.delay = true, delay
	g.announce()
	return true
}

// answered halves a host's concurrency if it is overloaded, and slowly gives it back.
func (g *gate) answered(name string, overloaded bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	h := g.host(name)
	if !overloaded {
		if h.good++; h.good%recoveryPages == 0 {
			h.limit = min(h.limit+1, g.concurrency)
		}
	} else if time.Since(h.throttledAt) > throttleWave {
		h.limit, h.good, h.throttledAt = max(1, h.limit/2), 0, time.Now()
	}
}

// awaitTurn waits until the host's turn has come, without taking it, so that a long delay is no part of a page's timeout.
func (g *gate) awaitTurn(ctx context.Context, name string) {
	g.mu.Lock()
	wait := time.Until(g.host(name).turn)
	g.mu.Unlock()
	sleep(ctx, wait)
}

func sleep(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}

// pace waits for the host's turn. The queue has spaced the claims already; this keeps two requests
// apart when the first was held up after its claim, as by a browser that was starting.
func (g *gate) pace(ctx context.Context, name string) {
	g.mu.Lock()
	h := g.host(name)
	wait := max(0, time.Until(h.turn))
	h.turn = time.Now().Add(wait + max(g.interval, h.delay))
	g.mu.Unlock()
	sleep(ctx, wait)
}
