package linkcheck

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// The most requests at once: in all, to the site that is checked, and to another host.
	mostAsked, mostOwn, mostExternal = 32, 8, 2
	// externalInterval is the least time between two links to another host. Its files are fetched as a browser would.
	externalInterval = 100 * time.Millisecond
	// mostRefusals is how many links in a row may find a host down or refusing, before the rest are not asked for.
	mostRefusals = 5
)

// A question is a URL that is asked for, and not crawled.
type question struct {
	url        string
	isResource bool
	// link, unless it is "", is the URL that has led to url, and gets the blame.
	link string
	// source is a page that points to the URL.
	source, referrerPolicy string
	// failure is the error that the crawl has met there, if it has.
	failure string
	maxBody int64
}

func (q question) subject() string { return cmp.Or(q.link, q.url) }

// An asker works through questions in the background, a few at a time for each host. It is safe for concurrent use.
type asker struct {
	checker *Checker
	slots   chan struct{}
	workers sync.WaitGroup
	pacer   *fetch.Pacer

	mu    sync.Mutex
	hosts map[string]*host
	// outageErr is set if the site itself was down for some questions.
	outageErr error
}

type host struct {
	waiting           []question
	workers, refusals int
	// hasAnswered is set once it has given any status, or been slow to.
	hasAnswered bool
	lastFault   string
}

func newAsker(c *Checker) *asker {
	return &asker{checker: c, slots: make(chan struct{}, mostAsked), pacer: fetch.NewPacer(), hosts: map[string]*host{}}
}

// add asks for each page's URL once, and reports whether this one is new.
func (a *asker) add(ctx context.Context, q question) bool {
	c := a.checker
	if isNew, err := c.asked.Add(c.keyOf(q.subject()), nil); !isNew && err == nil {
		return false
	}
	most := mostExternal
	if c.site.owns(q.url) {
		most = min(mostOwn, cmp.Or(c.options.Crawl.Concurrency, mostOwn))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	name := weburl.Split(q.url).Host
	h := a.hosts[name]
	if h == nil {
		h = new(host)
		a.hosts[name] = h
	}
	h.waiting = append(h.waiting, q)
	if h.workers < most {
		h.workers++
		a.workers.Go(func() { a.work(ctx, h) })
	}
	return true
}

func (a *asker) work(ctx context.Context, h *host) {
	for {
		a.mu.Lock()
		if len(h.waiting) == 0 {
			h.workers--
			a.mu.Unlock()
			return
		}
		q, before := h.waiting[0], *h
		h.waiting = h.waiting[1:]
		a.mu.Unlock()
		result := a.answer(ctx, q, before)
		if result.Kind != "" {
			a.checker.findings.add(a.checker.keyOf(q.subject()), result.Problem)
		}
		if before.refusals < mostRefusals {
			a.note(h, result)
		}
	}
}

func (a *asker) answer(ctx context.Context, q question, h host) (result verdict) {
	if h.refusals >= mostRefusals {
		result.Problem = Problem{URL: q.subject(), Kind: Unreachable, Detail: "it was not asked for, since its host keeps failing: " + h.lastFault}
		if h.hasAnswered || a.checker.site.owns(q.url) {
			result.Kind = Unverified
		}
		return result
	}
	if !q.isResource && !a.checker.site.owns(q.url) {
		a.pacer.Wait(ctx, weburl.Split(q.url).Host, externalInterval)
	}
	if ctx.Err() == nil {
		a.slots <- struct{}{}
		result = a.checker.answer(ctx, q)
		<-a.slots
	}
	// An error status that has come stands, unless another attempt might have mended it.
	if ctx.Err() != nil && (result.Kind != Status || result.StatusCode >= http.StatusInternalServerError) {
		return verdict{Problem: unfinished(q.subject())}
	}
	return result
}

func (a *asker) note(h *host, result verdict) {
	a.mu.Lock()
	defer a.mu.Unlock()
	h.refusals++
	if !result.refused {
		h.refusals = 0
	}
	h.hasAnswered, h.lastFault = h.hasAnswered || result.Kind != Unreachable || result.timedOut, cmp.Or(result.Detail, h.lastFault)
	a.outageErr = cmp.Or(result.outage, a.outageErr)
}

func (a *asker) wait() { a.workers.Wait() }

func (a *asker) outage() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.outageErr
}
