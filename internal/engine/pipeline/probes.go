package pipeline

import (
	"fmt"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
)

const (
	// lenientAfter is how long a request that makes no difference to a page is waited for.
	lenientAfter = 10 * time.Second
	// otherWitnessesAfter is when the probe starts to try other pages, since its own may have broken for good.
	otherWitnessesAfter = 30 * time.Second
)

// An inquiry finds out whether a host is down, and waits until it is back.
type inquiry struct {
	schedule.Outage
	suspect   Suspect
	witnesses []pageload.Witness
	cause     error
	// pages wait for the verdict. The probe that is under way covers the first of them.
	pages   []*page
	covered int
	probing bool
}

// inquire has a failed page wait for a probe of its host.
func (r *run) inquire(p *page) {
	now, host, fault := time.Now(), p.host(), p.outcome.Fault
	open := r.inquiries[host]
	if open == nil {
		open = &inquiry{Outage: r.scheduler.Suspend(now, host), suspect: fault.Suspect, witnesses: slices.Clone(r.witnessesFor(p)), cause: fault.Err}
		r.inquiries[host] = open
	}
	switch retryAfter := fetch.RetryAfter(fault.Err); {
	case open.Confirmed && fault.Suspect != LoginLost:
		r.returnAfterOutage(p)
	// No probe may be sent before that time, and a later one would say nothing about this page.
	case retryAfter > 0:
		r.blame(p)
	default:
		open.pages = append(open.pages, p)
	}
	if until := now.Add(fetch.RetryAfter(fault.Err)); until.After(now) && until.After(open.NextProbe) {
		open.NextProbe = until
		r.showWaiting()
	}
}

// sendProbes starts the probes that are due, and returns the time of the next.
func (r *run) sendProbes() (next time.Time) {
	now := time.Now()
	for host, open := range r.inquiries {
		switch {
		case open.probing:
		case open.NextProbe.After(now):
			if next.IsZero() || open.NextProbe.Before(next) {
				next = open.NextProbe
			}
		default:
			if now.Sub(open.Since) > otherWitnessesAfter {
				open.witnesses = append(open.witnesses[1:], open.witnesses[0])
			}
			open.probing, open.covered = true, len(open.pages)
			probe := Probe{open.witnesses[0], open.suspect, now.Sub(open.Since) > lenientAfter}
			r.spawn(func() func() {
				outcome := r.visitor.Probe(r.ctx, probe)
				return func() { r.probed(host, open, outcome) }
			})
		}
	}
	return next
}

func (r *run) probed(host string, open *inquiry, outcome Outcome) {
	switch open.probing = false; {
	case r.ctx.Err() != nil || r.inquiries[host] != open:
	case outcome.Fatal != nil:
		r.stop(outcome.Fatal)
	case outcome.Fault == nil:
		r.hostIsUp(host, open)
	case outcome.Fault.Suspect == LoginLost:
		r.loseLogin(outcome.Fault.Err)
	default:
		r.hostIsDown(host, open, outcome.Fault.Err)
	}
}

func (r *run) hostIsDown(host string, open *inquiry, cause error) {
	now, known := time.Now(), open.Confirmed
	_, interval := r.scheduler.Pace(host)
	if open.cause = cause; !open.Extend(now, max(interval, fetch.RetryAfter(cause)), r.MaxWait) {
		r.giveUp(host, cause)
		return
	}
	if !known {
		r.Logger.Warn(fmt.Sprintf("%s is down, so its pages wait for up to %v: %v", host, r.MaxWait, cause))
	}
	gap := open.NextProbe.Sub(now)
	r.tell(func() error { return r.queue.Pause(r.ctx, host, gap) })
	for _, p := range open.pages {
		r.returnAfterOutage(p)
	}
	open.pages = nil
	r.showWaiting()
}

func (r *run) hostIsUp(host string, open *inquiry) {
	r.endInquiry(host)
	if open.Confirmed {
		history := getOrAdd(r.hosts, host)
		if history.backAt = time.Now(); open.suspect == ServerDown && len(history.witnesses) > 0 {
			history.trust(open.witnesses[0])
		}
		r.Logger.Info(fmt.Sprintf("%s is back after %v", host, time.Since(open.Since).Round(time.Second)))
	}
	for i, p := range open.pages {
		// A page that failed later, or in another way, needs a probe of its own.
		if i < open.covered && p.outcome.Fault.Suspect == open.suspect {
			r.blame(p)
		} else {
			r.inquire(p)
		}
	}
}

func (r *run) endInquiry(host string) {
	delete(r.inquiries, host)
	r.scheduler.Restore(time.Now(), host)
	r.showWaiting()
}

func (r *run) showWaiting() {
	var waiting []string
	for host, open := range r.inquiries {
		if open.Confirmed || fetch.RetryAfter(open.cause) > 0 {
			waiting = append(waiting, fmt.Sprintf("%s (%v)", host, open.cause))
		}
	}
	if slices.Sort(waiting); r.Waiting != nil {
		r.Waiting.Store(&waiting)
	}
}
