package faults

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

// A Proxy is a site that fails as its plan says.
type Proxy struct {
	site http.Handler
	plan Plan

	mu sync.Mutex
	// passed counts the requests that reached the site.
	passed map[Target]int
	asked  map[string]bool
	// ends has the end of each outage that has begun, by its index.
	ends map[int]time.Time
	log  []string
}

// NewProxy returns a proxy for a site.
func NewProxy(site http.Handler, plan Plan) *Proxy {
	return &Proxy{site: site, plan: plan, passed: map[Target]int{}, asked: map[string]bool{}, ends: map[int]time.Time{}}
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if fault, left := p.decide(r.URL.Path, time.Now()); fault != "" {
		fault.inject(w, r, p.site, left)
		return
	}
	p.site.ServeHTTP(w, r)
}

// decide returns the fault for a request, if it gets one, and how much longer that lasts.
func (p *Proxy) decide(path string, now time.Time) (Fault, time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	target := targetOf(path)
	for i, o := range p.plan.Outages {
		if o.Target != Site && o.Target != target || p.passed[o.Target] < o.After {
			continue
		}
		if _, begun := p.ends[i]; !begun {
			p.ends[i] = now.Add(o.Length)
			p.log = append(p.log, o.String())
		}
		if now.Before(p.ends[i]) {
			return o.Fault, p.ends[i].Sub(now)
		}
	}
	first := !p.asked[path]
	p.asked[path] = true
	if fault, glitches := p.plan.glitch(path); first && glitches {
		p.log = append(p.log, fmt.Sprintf("%s once on %s", fault, path))
		return fault, time.Second
	}
	p.passed[Site]++
	if target != Site {
		p.passed[target]++
	}
	return "", 0
}

// Passed counts the requests that have reached the site.
func (p *Proxy) Passed() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.passed[Site]
}

// Log describes the outages and glitches so far.
func (p *Proxy) Log() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.log)
}
