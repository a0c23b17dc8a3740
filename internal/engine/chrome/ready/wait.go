// Package ready waits until a page has no work left that could draw links.
package ready

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// roundLength is the longest that a frame waits before it reports, so that budget can be reviewed.
	roundLength  = 250 * time.Millisecond
	starvedRound = 4 * roundLength
	// recheckInterval paces the look at things that send no event.
	recheckInterval = 50 * time.Millisecond
	// blankLimit covers a bundle that is being compiled off the page's thread, while nothing shows.
	blankLimit = time.Second
	// imageLimit is how long images may hold back the load event.
	imageLimit = time.Second
	// leavingLimit is how long a script's wish to navigate counts before a request must show.
	leavingLimit = 2 * time.Second
)

// Options shape one wait.
type Options struct {
	// Skip has the keys of timers and requests that need not be waited for.
	Skip []string
	// Arriving is set after a load or a move. Then skipped timers are run early, once all else is done.
	Arriving bool
	// MayBlock ends the wait with a StallError if a third party's script keeps the page from being parsed.
	MayBlock bool
	// Inert is set for a page whose scripts do not run.
	Inert bool
	// Opening is a call to make just before the first round.
	Opening tab.Call
	// ReadAhead has calls to make as soon as the page is idle, which saves a round trip for each.
	ReadAhead []tab.Call
}

// A Result is what the page showed at the end of a wait, also of one that failed.
type Result struct {
	URL   string
	Links int
	// Flags has what the page scripts have seen the page do.
	Flags []string
	// Misjudged has the keys of the timers that were run early, and came before a change.
	Misjudged []string
	// Blocker says what the page was last being waited for.
	Blocker string
	// Answers has the answers to ReadAhead, if they were taken.
	Answers map[tab.Call]json.RawMessage
}

// Wait returns when the page is ready. ctx must have a deadline.
func Wait(ctx context.Context, t *tab.Tab, navigation *tab.Navigation, opts Options) (Result, error) {
	w := &wait{Options: opts, tab: t, navigation: navigation, document: -1, result: Result{Blocker: busyBlocker}}
	for {
		if ready, err := w.round(ctx); ready || err != nil {
			return w.result, err
		}
	}
}

// A wait is one run of waiting for a tab to have no work left. It goes in rounds: every frame reports
// when its own work is done, and the page is ready after a round in which nothing else happened either.
type wait struct {
	Options
	tab        *tab.Tab
	navigation *tab.Navigation
	result     Result

	rounds      int
	budget      *budget
	document    int
	start       time.Time
	busyAt      time.Time // the last round in which a request was open
	dropped     map[cdp.FrameID][]string
	linkChanges int
	hadRequest  bool
	hadForeign  bool
	hasIgnored  bool
	forceLoad   bool
	runEarly    bool
}

func (w *wait) round(ctx context.Context) (ready bool, err error) {
	t := w.tab
	main := t.State()
	if main.ErrorPage {
		return false, tab.ErrEmptyErrorPage
	}
	if main.Document != w.document {
		deadline, _ := ctx.Deadline()
		w.document, w.start, w.busyAt, w.forceLoad = main.Document, time.Now(), time.Now(), false
		w.budget, w.dropped = newBudget(w.start, deadline), map[cdp.FrameID][]string{}
	}
	site := weburl.Site(main.URL)
	frames := t.ReadableFrames()
	asked := time.Now()
	states, err := w.askFrames(ctx, frames, site)
	// A page that had no CPU has not had its time.
	if len(frames) == 1 && time.Since(asked) > starvedRound {
		w.budget.progress(time.Now())
	}
	if errors.Is(err, tab.ErrStaleFrame) {
		return false, t.AwaitEvent(ctx, recheckInterval)
	}
	if err != nil {
		return false, err
	}

	idle, disturbed := w.takeIn(states)
	pending := w.judge(frames, states, site)
	over := w.budget.backgroundOver(time.Now())
	if stall := w.stall(states[0], pending); stall != nil {
		return false, stall
	}
	w.result.Blocker = describe(pending)
	if slices.ContainsFunc(pending, func(item work) bool { return item.NeedsDrawing }) {
		if err := t.SetDrawn(ctx, true); err != nil {
			return false, err
		}
	}
	if len(pending) > 0 {
		if idle {
			return false, t.AwaitEvent(ctx, roundLength)
		}
		return false, nil
	}
	if w.lingers(states, over) {
		return false, t.AwaitEvent(ctx, recheckInterval)
	}
	disturbed = disturbed || t.State().Version != main.Version
	// Once background work has had its time, a page gets one more round to finish what it was doing.
	overdue := w.budget.backgroundOver(time.Now().Add(-roundLength)) && time.Since(w.busyAt) > roundLength
	return (idle && !disturbed || overdue) && w.finishSkipped(states, over), nil
}

// finishSkipped deals with the work that a ready page's wait has passed over, and reports whether that is done.
// Timers run early only now, since one may be the deadline of a script or a frame that the agent can't see loading.
func (w *wait) finishSkipped(states []frameState, backgroundOver bool) bool {
	if !w.Arriving {
		return true
	}
	if w.runEarly = !backgroundOver && slices.ContainsFunc(states, func(s frameState) bool { return s.CanRunEarly }); w.runEarly {
		return false
	}
	for _, state := range states {
		w.result.Misjudged = append(w.result.Misjudged, state.Misjudged...)
		w.tab.Unfinished = w.tab.Unfinished || state.Unfinished
	}
	return true
}

// takeIn notes what the frames show. It reports whether all are idle, and whether one may have given another work.
func (w *wait) takeIn(states []frameState) (idle, disturbed bool) {
	r := &w.result
	idle, r.Links, r.URL = true, 0, states[0].URL
	changes := 0
	for _, state := range states {
		idle, disturbed = idle && state.Idle, disturbed || state.Waited
		r.Links += state.Links
		changes += 1 + state.LinkChanges
		r.Flags = append(r.Flags, state.Flags...)
	}
	// Another site's frame, such as a consent banner, says nothing of the page's own progress.
	w.budget.observe(time.Now(), states[0].Links > 0 || r.Links > 0 && states[0].Substantial, states[0].Substantial || r.Links > 0)
	changed := changes != w.linkChanges
	if changed && w.hadRequest {
		w.budget.progress(time.Now())
	}
	w.linkChanges = changes
	return idle, (disturbed || changed) && len(states) > 1
}
