package ready

import (
	"time"
)

// How long work may hold a page that shows links. Each is a little under the documented figure, which includes noticing.
const (
	ownSiteLimit = 9700 * time.Millisecond
	otherLimit   = 4700 * time.Millisecond
	// followUpLimit lets a slow answer be followed by a short timer.
	followUpLimit = 2500 * time.Millisecond
	// chainLimit ends a chain of requests that each lead to the next.
	chainLimit = 20 * time.Second
	// slowPoll is the age at which a poll that is given up on deserves a warning.
	slowPoll = 2 * time.Second
)

// The kinds of work. Those not named here are timers, animation frames, streams and the like.
const (
	ownRequest     = "request"
	foreignRequest = "foreign"
	poll           = "poll"
)

// backgroundKinds can go on for ever in a page that is done.
var backgroundKinds = []string{"timer", "interval", "frame", "animation", "task", "stream", "reply", "sequel", "wish", "open", poll}

// work is something that a page has started and not finished.
type work struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	URL  string `json:"url"`
	// Age is in milliseconds.
	Age float64 `json:"age"`
	// NeedsDrawing is set for work that only a drawn tab can finish.
	NeedsDrawing bool `json:"needsDrawing"`
}

func (w work) age() time.Duration { return time.Duration(w.Age * float64(time.Millisecond)) }

func (w work) isRequest() bool { return w.Kind == ownRequest || w.Kind == foreignRequest }

// A budget decides when to stop waiting. It has no clock of its own.
type budget struct {
	// cutoff is shortly before the timeout. From then on, only the site's own requests are worth failing for.
	cutoff time.Time
	// shownAt is when the page showed links, or when it is taken to have none. It may lie ahead, and is zero until known.
	shownAt time.Time
	// backgroundUntil is when background work and new requests to other sites stop counting.
	backgroundUntil time.Time
	showsLinks      bool
}

func newBudget(start, deadline time.Time) *budget {
	return &budget{
		cutoff:          deadline.Add(-min(time.Second, deadline.Sub(start)/5)),
		backgroundUntil: start.Add(ownSiteLimit),
	}
}

// observe takes in what the page shows.
func (p *budget) observe(now time.Time, showsLinks, showsText bool) {
	switch {
	case p.showsLinks:
	case showsLinks:
		p.showsLinks, p.shownAt, p.backgroundUntil = true, now, now.Add(otherLimit)
	case showsText && p.shownAt.IsZero():
		p.shownAt = now.Add(otherLimit)
	}
}

// progress notes that the page is still getting somewhere, so that what comes next is waited for.
func (p *budget) progress(now time.Time) {
	if until := now.Add(followUpLimit); until.After(p.backgroundUntil) {
		p.backgroundUntil = until
	}
}

// spent reports whether nothing is waited for any more.
func (p *budget) spent(now time.Time) bool {
	return !p.shownAt.IsZero() && now.Sub(p.shownAt) > chainLimit
}

// backgroundOver reports whether background work has had its time.
func (p *budget) backgroundOver(now time.Time) bool {
	return now.After(p.backgroundUntil) || now.After(p.cutoff) || p.spent(now)
}

// judge reports whether to go on waiting for w, and if not, whether links may be lost with it.
func (p *budget) judge(now time.Time, w work) (wait, loses bool) {
	if !w.isRequest() {
		over := p.backgroundOver(now)
		return !over, over && w.Kind == poll && w.age() > slowPoll
	}
	held := time.Duration(0)
	if !p.shownAt.IsZero() {
		held = min(w.age(), now.Sub(p.shownAt))
	}
	switch {
	case p.spent(now):
		return false, true
	case w.Kind == ownRequest && held <= ownSiteLimit:
		p.progress(now)
		return true, false
	case w.Kind == ownRequest:
		p.backgroundUntil = now
		return false, true
	case p.showsLinks && now.Add(-w.age()).After(p.backgroundUntil):
		return false, false
	}
	wait = held <= otherLimit && now.Before(p.cutoff)
	return wait, !wait
}
