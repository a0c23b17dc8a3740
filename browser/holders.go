package browser

import (
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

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
	if w.page.plan.Inert {
		return false
	}
	quiet := time.Since(w.busyAt)
	if backgroundOver && !states[0].Loaded && !w.forceLoad {
		// What the page does on its load event has yet to have its turn.
		w.forceLoad = true
		w.patience.progress(now())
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

// describe names what a page is waiting for, for the error at the timeout.
func describe(holders []work) string {
	for _, item := range holders {
		if item.isRequest() {
			return "no answer came from " + weburl.Mask(item.URL)
		}
	}
	return busyHoldup
}

const busyHoldup = "its scripts keep the page busy"
