package crawl

import "context"

// A slot is one task's place. It is a visit.Slot.
type slot struct {
	gate *gate
	host string
	held bool
}

// slot takes over the place that Enter has given to a claimed task.
func (g *gate) slot(host string) *slot {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.starving = false
	return &slot{gate: g, host: host, held: true}
}

func (s *slot) Release() { s.giveUp(0) }

// end is called when the task is no longer in hand.
func (s *slot) end() { s.giveUp(1) }

func (s *slot) giveUp(tasks int) {
	g := s.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if s.held {
		s.held = false
		g.active--
		g.host(s.host).active--
	}
	// A task that has ended may have queued more, and the queue will say if it has not.
	if g.inHand -= tasks; tasks > 0 {
		g.starving = false
	}
	g.hurrySamples()
	g.announce()
}

func (s *slot) Acquire(ctx context.Context) error {
	g := s.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.waiting++
	defer func() { g.waiting-- }()
	for !s.held && (g.active >= g.concurrency || g.host(s.host).active >= g.host(s.host).limit) {
		freed := g.freed
		g.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
		}
		g.mu.Lock()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	if !s.held {
		s.held = true
		g.active++
		g.host(s.host).active++
	}
	return nil
}
