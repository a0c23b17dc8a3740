package linkcheck

import (
	"context"
	"sync"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// The most requests at once: in all, to the site that is checked, and to another host.
	mostAsked, mostOwn, mostExternal = 32, 8, 2
	// mostRefusals is how many 429s or timeouts in a row end the requests to a host.
	mostRefusals = 5
)

// A question is a URL that is asked for, and not crawled.
type question struct {
	url        string
	isResource bool
	// source is a page that shows the resource.
	source string
	// failure is the error that the crawl has met there, if it has.
	failure string
}

// An asker works through questions in the background, a few at a time for each host.
type asker struct {
	checker *Checker
	slots   chan struct{}
	workers sync.WaitGroup

	mu    sync.Mutex
	hosts map[string]*host
	// outageErr is set if the site itself was down for some questions.
	outageErr error
}

type host struct {
	waiting           []question
	workers, refusals int
}

func newAsker(c *Checker) *asker {
	return &asker{checker: c, slots: make(chan struct{}, mostAsked), hosts: map[string]*host{}}
}

// add asks for each page's URL once. Only the goroutine that runs the check calls it.
func (a *asker) add(ctx context.Context, q question) {
	c := a.checker
	if isNew, err := c.asked.Add(c.keyOf(q.url), nil); !isNew && err == nil {
		return
	}
	most := mostExternal
	if c.site.owns(q.url) {
		if most = mostOwn; c.options.Crawl.Concurrency > 0 {
			most = min(most, c.options.Crawl.Concurrency)
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	name := weburl.Split(q.url).Host
	h := a.hosts[name]
	if h == nil {
		h = new(host)
		a.hosts[name] = h
	}
	if h.waiting = append(h.waiting, q); h.workers < most {
		h.workers++
		a.workers.Go(func() { a.work(ctx, h) })
	}
}

func (a *asker) work(ctx context.Context, h *host) {
	for {
		a.mu.Lock()
		if len(h.waiting) == 0 || ctx.Err() != nil {
			h.workers--
			a.mu.Unlock()
			return
		}
		q, givenUp := h.waiting[0], h.refusals >= mostRefusals
		h.waiting = h.waiting[1:]
		a.mu.Unlock()

		result := verdict{Problem: Problem{URL: q.url, Kind: Unverified, Detail: "it was not asked for, since its host keeps refusing or does not answer"}, refused: true}
		if !givenUp {
			a.slots <- struct{}{}
			result = a.checker.answer(ctx, q)
			<-a.slots
		}
		if result.Kind != "" {
			a.checker.findings.add(a.checker.keyOf(q.url), result.Problem)
		}
		a.mu.Lock()
		if h.refusals++; !result.refused {
			h.refusals = 0
		}
		if result.outage != nil {
			a.outageErr = result.outage
		}
		a.mu.Unlock()
	}
}

func (a *asker) wait() { a.workers.Wait() }

func (a *asker) outage() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.outageErr
}
