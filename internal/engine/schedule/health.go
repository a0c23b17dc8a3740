package schedule

import "time"

const (
	// The gap between probes grows by half, from firstGap to longestGap.
	firstGap, longestGap = 500 * time.Millisecond, 30 * time.Second
	// mostOutages is how many outages a page may fail in for free. After that it may be what brings its host down.
	mostOutages = 5
)

// An Outage is the time during which a host is probed, and gets no pages.
type Outage struct {
	// Since is when the first page failed, and NextProbe when to ask the host again.
	Since, NextProbe time.Time
	// Confirmed is set once a probe has failed too, or the server has named a time to wait.
	Confirmed bool
	gap       time.Duration
}

// Suspend keeps a host's pages from starting until Restore. Its first probe is due at its next turn.
func (s *Scheduler) Suspend(now time.Time, name string) (outage Outage) {
	s.update(now, name, func(h *host) { h.suspended, outage = true, Outage{Since: now, NextProbe: h.notBefore()} })
	return outage
}

// Restore goes with Suspend. The probe has taken the host's turn.
func (s *Scheduler) Restore(now time.Time, name string) {
	s.update(now, name, func(h *host) { h.suspended, h.turn = false, now.Add(max(s.interval, h.crawlDelay)) })
}

// Extend takes in that the host is down, and puts the next probe off for at least the given time.
// It reports false if the host has not come back within maxWait, or says that it will not.
func (o *Outage) Extend(now time.Time, least, maxWait time.Duration) bool {
	left := maxWait - now.Sub(o.Since)
	o.Confirmed, o.gap = true, min(max(firstGap, o.gap*3/2), longestGap)
	o.NextProbe = now.Add(max(least, min(o.gap, left)))
	return left > 0 && least <= left
}

// FreeRetries counts a page's failures that cost no retry. The zero value has none.
type FreeRetries struct {
	outages int
	// throttledAt is one more than the host's recoveries when the page was last throttled.
	throttledAt int
}

// Outage reports whether the page's failure in a confirmed outage is free, and whether it has been in one before.
func (e *FreeRetries) Outage() (free, again bool) {
	e.outages++
	return e.outages <= mostOutages, e.outages > 1
}

// Throttle reports whether the page's 429 is free. The first is, and so is a later one if another throttled page has
// got through since. recoveries counts those. So a page outlasts any rate limit, and one that is always refused still ends.
func (e *FreeRetries) Throttle(recoveries int) (free bool) {
	free, e.throttledAt = recoveries >= e.throttledAt, recoveries+1
	return free
}
