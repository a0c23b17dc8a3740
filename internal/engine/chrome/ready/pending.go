package ready

import (
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// judge gives up on the work that has had its time, and returns the rest.
func (w *wait) judge(frames []*tab.Frame, states []frameState, site string) (pending []work) {
	t := w.tab
	var lost []string
	keep := func(item work) bool {
		wait, loses := w.budget.judge(time.Now(), item)
		if wait {
			pending = append(pending, item)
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
				w.dropped[frames[i].ID] = append(w.dropped[frames[i].ID], item.ID)
			}
		}
	}
	w.hasIgnored = false
	t.ReviewRequests(func(r *tab.Request) {
		switch {
		case r.Ignored || slices.Contains(w.Skip, tab.WorkKey(r.URL)) && states[0].Parsed:
			r.Ignored = true
		// Nothing can be read before the document is here, however long that takes.
		case r.IsDocument && r.Frame == t.ID && !w.budget.showsLinks:
			pending = append(pending, asWork(r, site))
		default:
			r.Ignored = !keep(asWork(r, site))
		}
		w.hasIgnored = w.hasIgnored || r.Ignored
	})
	if t.Leaving(time.Now().Add(-leavingLimit)) && !w.budget.backgroundOver(time.Now()) {
		pending = append(pending, work{Kind: "navigation"})
	}
	for _, url := range lost {
		w.navigation.GiveUp(url)
	}
	w.hadRequest = slices.ContainsFunc(pending, work.isRequest)
	w.hadForeign = slices.ContainsFunc(pending, func(item work) bool { return item.Kind == foreignRequest })
	if w.hadRequest {
		w.busyAt = time.Now()
	}
	return pending
}

func asWork(r *tab.Request, site string) work {
	item := work{Kind: foreignRequest, URL: r.URL, Age: float64(time.Since(r.Since).Milliseconds())}
	if r.Polls {
		item.Kind = poll
	} else if !weburl.IsHTTP(r.URL) || weburl.Site(r.URL) == site {
		item.Kind = ownRequest
	}
	return item
}

// A StallError ends the wait for a page whose parser is stuck on the scripts at URLs.
type StallError struct{ URLs []string }

func (*StallError) Error() string { return "a third party's script has stalled" }

// stall returns an error if third parties' scripts are all that keeps the page from being parsed.
func (w *wait) stall(main frameState, pending []work) error {
	if !w.MayBlock || main.Parsed || slices.ContainsFunc(pending, func(item work) bool { return item.Kind == ownRequest }) {
		return nil
	}
	var stall StallError
	w.tab.ReviewRequests(func(r *tab.Request) {
		if r.Frame == w.tab.ID && !r.IsDocument && weburl.Site(r.URL) != weburl.Site(main.URL) && (r.Ignored || time.Since(r.Since) > otherLimit) {
			stall.URLs = append(stall.URLs, r.URL)
		}
	})
	if len(stall.URLs) == 0 {
		return nil
	}
	return &stall
}

// lingers reports whether to wait for something that is not on the list of work.
func (w *wait) lingers(states []frameState, backgroundOver bool) bool {
	if w.Inert {
		return false
	}
	quiet := time.Since(w.busyAt)
	if backgroundOver && !states[0].Loaded && !w.forceLoad {
		// What the page does on its load event has yet to have its turn.
		w.forceLoad = true
		w.budget.progress(time.Now())
		return true
	}
	if backgroundOver {
		return false
	}
	for _, state := range states {
		if state.Refreshing {
			return true
		}
		if !state.Loaded && !w.forceLoad {
			// Only images, or requests that were given up on, can be holding the event back.
			w.forceLoad = quiet > imageLimit || w.hasIgnored
			return true
		}
	}
	return w.navigation.RefreshIsDue() || len(states) == 1 && states[0].Blank && quiet < blankLimit
}

// describe names what a page is waiting for, for the error at the timeout.
func describe(pending []work) string {
	for _, item := range pending {
		if item.isRequest() {
			return "no answer came from " + weburl.Mask(item.URL)
		}
	}
	return busyBlocker
}

const busyBlocker = "its scripts keep the page busy"
