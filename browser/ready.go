package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/yoink-browser/yoink/internal/weburl"
)

const (
	// roundLength is the longest that a frame waits before it reports, so that patience can be reviewed.
	roundLength = 250 * time.Millisecond
	// recheckInterval paces the look at things that send no event.
	recheckInterval = 50 * time.Millisecond
	// blankPatience covers a bundle that is being compiled off the page's thread, while nothing shows.
	blankPatience = time.Second
	// imagePatience is how long images may hold back the load event.
	imagePatience = time.Second
	// leavingPatience is how long a script's wish to navigate counts before a request must show.
	leavingPatience = 2 * time.Second
)

// frameState is what agent.settle returns.
type frameState struct {
	Idle        bool     `json:"idle"`
	Parsed      bool     `json:"parsed"`
	Loaded      bool     `json:"loaded"`
	Links       int      `json:"links"`
	LinkChanges int      `json:"linkChanges"`
	Substantial bool     `json:"substantial"`
	Blank       bool     `json:"blank"`
	Refreshing  bool     `json:"refreshing"`
	Pending     []work   `json:"pending"`
	Flags       []string `json:"flags"`
	URL         string   `json:"url"`
}

// settleOrder is what agent.settle takes.
type settleOrder struct {
	Site      string   `json:"site"`
	Kinds     []string `json:"kinds"`
	Keys      []string `json:"keys"`
	IDs       []string `json:"ids"`
	MaxWait   int64    `json:"maxWait"`
	Refresh   int      `json:"refresh"`
	ForceLoad bool     `json:"forceLoad"`
}

// A wait is one run of waiting for a tab to have no work left. It goes in rounds: every frame reports
// when its own work is done, and the page is ready after a round in which nothing else happened either.
type wait struct {
	page     *Page
	skip     []string
	mayBlock bool

	patience    *patience
	document    int
	start       time.Time
	busyAt      time.Time // the last round in which a request was open
	dropped     map[cdp.FrameID][]string
	linkChanges int
	hadRequest  bool
	hadForeign  bool
	forceLoad   bool
}

// waitUntilReady waits for a page that has just been loaded or moved to.
func (p *Page) waitUntilReady(ctx context.Context, mayBlock bool) error {
	if err := p.settle(ctx, p.plan.Skip, mayBlock); err != nil {
		return err
	}
	if err := p.adoptClosedRoots(ctx); err != nil {
		return err
	}
	wanted := p.chromium.settings.waitFor
	if wanted == nil || p.plan.Inert || p.trip.status() >= 400 {
		return nil
	}
	for waited := false; ; waited = true {
		p.holdup = fmt.Sprintf("nothing matches --wait-for %s", p.chromium.settings.WaitFor)
		found := false
		err := p.tab.eachFrame(func(f *frame) error {
			if found {
				return nil
			}
			return p.tab.ask(ctx, f, &found, "has", wanted)
		})
		switch {
		case err != nil && !errors.Is(err, errStaleFrame):
			return err
		case found && waited:
			return p.settle(ctx, p.plan.Skip, false)
		case found:
			return nil
		}
		if err := pause(ctx, recheckInterval); err != nil {
			return err
		}
	}
}

// settle waits until the work that could draw links is done. ctx must have a deadline.
func (p *Page) settle(ctx context.Context, skip []string, mayBlock bool) error {
	w := &wait{page: p, skip: append([]string{}, skip...), mayBlock: mayBlock, document: -1}
	for {
		ready, err := w.round(ctx)
		if ready || err != nil {
			return err
		}
	}
}

func (w *wait) round(ctx context.Context) (ready bool, err error) {
	t := w.page.tab
	t.mu.Lock()
	version, main := t.version, *t.frames[0]
	t.mu.Unlock()
	if main.unreadable {
		return false, errEmptyErrorPage
	}
	if main.document != w.document {
		deadline, _ := ctx.Deadline()
		w.document, w.start, w.busyAt, w.forceLoad = main.document, now(), now(), false
		w.patience, w.dropped = newPatience(w.start, deadline), map[cdp.FrameID][]string{}
	}
	site := weburl.Site(main.url)
	frames := t.readableFrames()
	w.page.holdup = "its scripts keep the page busy"
	states, err := w.askFrames(ctx, frames, site)
	if errors.Is(err, errStaleFrame) {
		return false, w.awaitEvent(ctx, recheckInterval)
	}
	if err != nil {
		return false, err
	}

	idle, stirred := w.takeIn(states)
	holders := w.judge(frames, states, site)
	over := w.patience.backgroundOver(now())
	if stall := w.stall(states[0], holders); stall != nil {
		return false, stall
	}
	if len(holders) > 0 {
		w.page.holdup = describe(holders)
		if idle {
			return false, w.awaitEvent(ctx, roundLength)
		}
		return false, nil
	}
	if w.lingers(states, over) {
		return false, w.awaitEvent(ctx, recheckInterval)
	}
	t.mu.Lock()
	stirred = stirred || t.version != version
	t.mu.Unlock()
	// Once background work has had its time, a page gets one more round to finish what it was doing.
	overdue := w.patience.backgroundOver(now().Add(-roundLength)) && time.Since(w.busyAt) > roundLength
	return idle && !stirred || overdue, nil
}

// askFrames has every frame wait at once. A frame that can't answer now has a state that is not idle.
func (w *wait) askFrames(ctx context.Context, frames []*frame, site string) ([]frameState, error) {
	order := settleOrder{Site: site, Kinds: []string{}, Keys: w.skip, MaxWait: roundLength.Milliseconds(), Refresh: 2, ForceLoad: w.forceLoad}
	if !w.patience.showsLinks {
		order.Refresh = 5
	}
	if w.patience.backgroundOver(now()) {
		order.Kinds = slices.Clone(backgroundKinds)
		if !w.hadForeign && w.patience.showsLinks {
			order.Kinds = append(order.Kinds, foreignRequest)
		}
	}
	states := make([]frameState, len(frames))
	var others sync.WaitGroup
	defer others.Wait()
	for i, f := range slices.Backward(frames) {
		order := order
		order.IDs = append([]string{}, w.dropped[f.id]...)
		if i == 0 {
			return states, w.page.tab.ask(ctx, f, &states[0], "settle", order)
		}
		others.Go(func() { states[i] = w.askChild(ctx, f, order) })
	}
	return nil, errStaleFrame
}

// askChild gives a frame that spins or hangs a few seconds, and then leaves it out.
func (w *wait) askChild(ctx context.Context, f *frame, order settleOrder) frameState {
	t := w.page.tab
	limited, cancel := context.WithTimeout(ctx, min(otherPatience, time.Until(w.patience.lastCall)+roundLength*2))
	defer cancel()
	var state frameState
	err := t.ask(limited, f, &state, "settle", order)
	if err == nil {
		return state
	}
	t.mu.Lock()
	// One that shares the main frame's process is only as slow as the page.
	hung := limited.Err() != nil && f.session != t.root
	f.unreadable = f.unreadable || hung
	url := f.url
	t.mu.Unlock()
	if hung {
		w.page.trip.giveUp(url)
	}
	// If it is between documents, the tab's requests and events say so.
	return frameState{Idle: true, Parsed: true, Loaded: true}
}

// takeIn notes what the frames show. It reports whether all are idle, and whether one may have given another work.
func (w *wait) takeIn(states []frameState) (idle, stirred bool) {
	p := w.page
	idle, p.links, p.url = true, 0, states[0].URL
	changes := 0
	for _, state := range states {
		idle = idle && state.Idle
		p.links += state.Links
		changes += 1 + state.LinkChanges
		for _, flag := range state.Flags {
			p.flags[flag] = true
		}
	}
	// Another site's frame, such as a consent banner, says nothing of the page's own progress.
	w.patience.observe(now(), states[0].Links > 0 || p.links > 0 && states[0].Substantial, states[0].Substantial || p.links > 0)
	changed := changes != w.linkChanges
	if changed && w.hadRequest {
		w.patience.progress(now())
	}
	w.linkChanges = changes
	return idle, changed && len(states) > 1
}

// judge gives up on the work that has had its time, and returns the rest.
func (w *wait) judge(frames []*frame, states []frameState, site string) (holders []work) {
	t, trip := w.page.tab, w.page.trip
	var lost []string
	keep := func(item work) bool {
		wait, loses := w.patience.judge(now(), item)
		if wait {
			holders = append(holders, item)
		} else if loses {
			lost = append(lost, item.URL)
		}
		return wait
	}
	for i, state := range states {
		foreignFrame := i > 0 && weburl.IsHTTP(state.URL) && weburl.Site(state.URL) != site
		for _, item := range state.Pending {
			if foreignFrame && item.Kind == ownRequest {
				item.Kind = foreignRequest
			}
			if !keep(item) && (item.isRequest() || item.Kind == poll) {
				w.dropped[frames[i].id] = append(w.dropped[frames[i].id], item.ID)
			}
		}
	}
	t.mu.Lock()
	for _, r := range t.requests {
		r.ignored = r.ignored || slices.Contains(w.skip, workKey(r.url)) && states[0].Parsed
		if r.ignored {
			continue
		}
		item := r.asWork(site)
		// Nothing can be read before the document is here, however long that takes.
		if r.isDocument && r.frame == t.id && !w.patience.showsLinks {
			holders = append(holders, item)
			continue
		}
		r.ignored = !keep(item)
	}
	for _, f := range t.frames {
		if time.Since(f.leavingSince) < leavingPatience && !w.patience.backgroundOver(now()) {
			holders = append(holders, work{Kind: "navigation", URL: f.leavingFor})
		}
	}
	t.mu.Unlock()
	for _, url := range lost {
		trip.giveUp(url)
	}
	w.hadRequest = slices.ContainsFunc(holders, work.isRequest)
	w.hadForeign = slices.ContainsFunc(holders, func(item work) bool { return item.Kind == foreignRequest })
	if w.hadRequest {
		w.busyAt = now()
	}
	return holders
}

func (r *request) asWork(site string) work {
	item := work{Kind: foreignRequest, URL: r.url, Age: float64(time.Since(r.since).Milliseconds())}
	if r.polls {
		item.Kind = poll
	} else if !weburl.IsHTTP(r.url) || weburl.Site(r.url) == site {
		item.Kind = ownRequest
	}
	return item
}

// stall returns an error if third parties' scripts are all that keeps the page from being parsed.
func (w *wait) stall(main frameState, holders []work) error {
	if !w.mayBlock || main.Parsed || slices.ContainsFunc(holders, func(item work) bool { return item.Kind == ownRequest }) {
		return nil
	}
	t := w.page.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	var stall stallError
	for _, r := range t.requests {
		if r.frame == t.id && !r.isDocument && weburl.Site(r.url) != weburl.Site(main.URL) && (r.ignored || time.Since(r.since) > otherPatience) {
			stall.urls = append(stall.urls, r.url)
		}
	}
	if len(stall.urls) == 0 {
		return nil
	}
	return &stall
}

// lingers reports whether to wait for something that is not on the list of work.
func (w *wait) lingers(states []frameState, backgroundOver bool) bool {
	if backgroundOver || w.page.plan.Inert {
		return false
	}
	quiet := time.Since(w.busyAt)
	for _, state := range states {
		if state.Refreshing {
			return true
		}
		if !state.Loaded && !w.forceLoad {
			// Only images, or requests that were given up on, can be holding the event back.
			w.forceLoad = quiet > imagePatience || w.page.hasIgnoredRequests()
			return true
		}
	}
	return w.page.trip.refreshIsDue() || len(states) == 1 && states[0].Blank && quiet < blankPatience
}

func (p *Page) hasIgnoredRequests() bool {
	p.tab.mu.Lock()
	defer p.tab.mu.Unlock()
	for _, r := range p.tab.requests {
		if r.ignored {
			return true
		}
	}
	return false
}

func (w *wait) awaitEvent(ctx context.Context, longest time.Duration) error {
	timer := time.NewTimer(longest)
	defer timer.Stop()
	select {
	case <-w.page.tab.changed:
	case <-timer.C:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

// describe names what a page is waiting for, for the error at the timeout.
func describe(holders []work) string {
	for _, item := range holders {
		if item.isRequest() {
			return "no answer came from " + weburl.Mask(item.URL)
		}
	}
	return "its scripts keep the page busy"
}
