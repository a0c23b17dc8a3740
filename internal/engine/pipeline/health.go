package pipeline

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
)

const (
	// mostRemembered bounds the hosts and the pages whose past is kept.
	mostRemembered = 10_000
	// witnessesPerHost is how many of the last good pages are kept, in case the very last has broken for good.
	witnessesPerHost = 3
)

// health is what a run knows of its hosts' failures.
type health struct {
	hosts *simplelru.LRU[string, *hostHistory]
	// freeRetries is by the pages' keys.
	freeRetries *simplelru.LRU[string, *schedule.FreeRetries]
	inquiries   map[string]*inquiry
	// gaveUp has the last fault of each host that has been shelved.
	gaveUp map[string]error
	// retrials and broken are by Fault.Unproven. broken has the requests that a retrial has given up on.
	retrials map[string]*retrial
	broken   *simplelru.LRU[string, struct{}]
}

type hostHistory struct {
	// witnesses has the last good page first.
	witnesses  []pageload.Witness
	recoveries int
	backAt     time.Time
}

func newHealth() health {
	h := health{inquiries: map[string]*inquiry{}, gaveUp: map[string]error{}, retrials: map[string]*retrial{}}
	h.broken, _ = simplelru.NewLRU[string, struct{}](mostRemembered, nil)
	h.hosts, _ = simplelru.NewLRU[string, *hostHistory](mostRemembered, nil) // the size is positive
	h.freeRetries, _ = simplelru.NewLRU[string, *schedule.FreeRetries](mostRemembered, nil)
	return h
}

func getOrAdd[V any](cache *simplelru.LRU[string, *V], key string) *V {
	value, found := cache.Get(key)
	if !found {
		value = new(V)
		cache.Add(key, value)
	}
	return value
}

func (h *hostHistory) trust(witness pageload.Witness) {
	others := slices.DeleteFunc(h.witnesses, func(other pageload.Witness) bool { return other.URL == witness.URL })
	h.witnesses = slices.Insert(others[:min(len(others), witnessesPerHost-1)], 0, witness)
}

// worked takes in a page that has no fault.
func (r *run) worked(p *page) {
	r.scheduler.Answered(time.Now(), p.host(), false)
	if r.freeRetries.Remove(p.job.Task.Key) {
		getOrAdd(r.hosts, p.host()).recoveries++
	}
	if p.outcome.Witness.URL == "" {
		return
	}
	getOrAdd(r.hosts, p.host()).trust(p.outcome.Witness)
	// The login works, so the pages that were sent to a form before this one started need another.
	r.signIns = slices.DeleteFunc(r.signIns, func(other *page) bool {
		cleared := other.host() == p.host() && other.started.Before(p.started)
		if cleared {
			r.spendAttempt(other)
		}
		return cleared
	})
}

// failed decides whether a page's fault is its own, or has to wait for a probe of its host.
func (r *run) failed(p *page) {
	now, host, fault := time.Now(), p.host(), p.outcome.Fault
	history, retryAfter := getOrAdd(r.hosts, host), fetch.RetryAfter(fault.Err)
	if status, is := errors.AsType[*fetch.StatusError](fault.Err); is {
		r.scheduler.Answered(now, host, fetch.IsThrottle(status) || status.StatusCode == http.StatusServiceUnavailable)
	}
	if retryAfter > r.MaxWait {
		r.giveUp(host, fault.Err)
	} else if retryAfter > 0 {
		r.pause(host, retryAfter)
	}
	switch {
	case r.gaveUp[host] != nil && fault.Suspect != Nothing:
		r.requeue(p)
	case fault.Suspect == Nothing || len(r.witnessesFor(p)) == 0:
		r.blame(p)
	// It set out before the last outage ended, and has taken until now to fail.
	case fault.Suspect != LoginLost && p.started.Before(history.backAt) && retryAfter == 0:
		r.returnAfterOutage(p)
	default:
		r.inquire(p)
	}
}

// witnessesFor returns the pages whose probes would show whose fault it is, the best first.
func (r *run) witnessesFor(p *page) []pageload.Witness {
	fault, witnesses := p.outcome.Fault, getOrAdd(r.hosts, p.host()).witnesses
	switch {
	case fault.Witness.URL == "" || fault.Suspect == LoginLost:
		return witnesses
	case fault.Suspect == AppDown || len(witnesses) == 0:
		return []pageload.Witness{fault.Witness}
	}
	return witnesses
}

func (r *run) pause(host string, d time.Duration) {
	if d >= noticeableWait && r.inquiries[host] == nil {
		r.Logger.Info(fmt.Sprintf("%s asks for a pause of %v", host, d.Round(time.Second)))
	}
	r.scheduler.Pause(time.Now(), host, d)
	r.tell(func() error { return r.queue.Pause(r.ctx, host, d) })
}

// returnAfterOutage gives back a page that failed in an outage.
func (r *run) returnAfterOutage(p *page) {
	free, again := getOrAdd(r.freeRetries, p.job.Task.Key).Outage()
	if again {
		// With fewer pages at once, one that brings the server down takes fewer with it.
		r.scheduler.Answered(time.Now(), p.host(), true)
	}
	if free {
		r.requeue(p)
	} else {
		r.spendAttempt(p)
	}
}

// blame deals with a page whose host shows no outage.
func (r *run) blame(p *page) {
	switch fault := p.outcome.Fault; {
	case fault.Redirected:
		r.parkSignIn(p)
	case fetch.IsThrottle(fault.Err) && len(r.witnessesFor(p)) > 0 && getOrAdd(r.freeRetries, p.job.Task.Key).Throttle(getOrAdd(r.hosts, p.host()).recoveries):
		r.scheduler.Pause(time.Now(), p.host(), schedule.FirstBackoff)
		r.requeue(p)
	default:
		r.spendAttempt(p)
	}
}

// giveUp leaves the host's pages queued for a resume.
func (r *run) giveUp(host string, cause error) {
	if r.gaveUp[host] != nil {
		return
	}
	r.gaveUp[host] = cause
	r.Logger.Warn(fmt.Sprintf("giving up on %s for this run: %v", host, cause))
	// The store must hand out no more of the host's pages by the time that these are given back.
	if err := r.queue.Shelve(r.ctx, host); err != nil {
		r.stop(err)
	}
	if open := r.inquiries[host]; open != nil {
		for _, p := range open.pages {
			r.requeue(p)
		}
		r.endInquiry(host)
	}
}
