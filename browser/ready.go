package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// roundLength is the longest that a frame waits before it reports, so that patience can be reviewed.
	roundLength  = 250 * time.Millisecond
	starvedRound = 4 * roundLength
	// recheckInterval paces the look at things that send no event.
	recheckInterval = 50 * time.Millisecond
	// blankPatience covers a bundle that is being compiled off the page's thread, while nothing shows.
	blankPatience = time.Second
	// imagePatience is how long images may hold back the load event.
	imagePatience = time.Second
	// leavingPatience is how long a script's wish to navigate counts before a request must show.
	leavingPatience = 2 * time.Second
)

// A wait is one run of waiting for a tab to have no work left. It goes in rounds: every frame reports
// when its own work is done, and the page is ready after a round in which nothing else happened either.
type wait struct {
	page     *Page
	skip     []string
	mayBlock bool
	// opening is a call to make just before the first round.
	opening   string
	readAhead bool
	// arriving is set for the wait that follows a load or a move.
	arriving bool

	rounds      int
	patience    *patience
	document    int
	start       time.Time
	busyAt      time.Time // the last round in which a request was open
	dropped     map[cdp.FrameID][]string
	linkChanges int
	hadRequest  bool
	hadForeign  bool
	forceLoad   bool
	runEarly    bool
}

// waitUntilReady waits for a page that has just been loaded or moved to.
func (p *Page) waitUntilReady(ctx context.Context, w *wait) error {
	w.skip, w.arriving, w.readAhead = p.plan.Skip, true, p.chromium.settings.waitFor == nil
	if err := w.run(ctx, p); err != nil {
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
			return p.settle(ctx, p.plan.Skip)
		case found:
			return nil
		}
		if err := pause(ctx, recheckInterval); err != nil {
			return err
		}
	}
}

// settle waits until the work that could draw links is done. ctx must have a deadline.
func (p *Page) settle(ctx context.Context, skip []string) error {
	return (&wait{skip: skip}).run(ctx, p)
}

func (w *wait) run(ctx context.Context, p *Page) error {
	w.page, w.skip, w.document = p, append([]string{}, w.skip...), -1
	p.holdup = busyHoldup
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
	asked := now()
	states, err := w.askFrames(ctx, frames, site)
	// A page that had no CPU has not had its time.
	if len(frames) == 1 && time.Since(asked) > starvedRound {
		w.patience.progress(now())
	}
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
	w.page.holdup = describe(holders)
	if slices.ContainsFunc(holders, func(item work) bool { return item.Kind == "frame" || item.Kind == "animation" }) {
		if err := t.setDrawn(ctx, true); err != nil {
			return false, err
		}
	}
	if len(holders) > 0 {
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
	return (idle && !stirred || overdue) && w.closeAccount(states, over), nil
}

// closeAccount deals with the work that a ready page's wait has passed over, and reports whether that is done.
// Timers run early only now, since one may be the deadline of a script or a frame that the agent can't see loading.
func (w *wait) closeAccount(states []frameState, backgroundOver bool) bool {
	if !w.arriving {
		return true
	}
	if w.runEarly = !backgroundOver && slices.ContainsFunc(states, func(s frameState) bool { return s.CanRunEarly }); w.runEarly {
		return false
	}
	p := w.page
	p.misjudged = nil
	for _, state := range states {
		p.misjudged = append(p.misjudged, state.Misjudged...)
		p.tab.unfinished = p.tab.unfinished || state.Unfinished
	}
	return true
}

// takeIn notes what the frames show. It reports whether all are idle, and whether one may have given another work.
func (w *wait) takeIn(states []frameState) (idle, stirred bool) {
	p := w.page
	idle, p.links, p.url = true, 0, states[0].URL
	changes := 0
	for _, state := range states {
		idle, stirred = idle && state.Idle, stirred || state.Waited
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
	return idle, (stirred || changed) && len(states) > 1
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
