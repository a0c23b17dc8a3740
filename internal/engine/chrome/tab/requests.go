package tab

import (
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Request is a script, style sheet or document on its way. The page scripts count data requests.
type Request struct {
	URL               string
	Frame             cdp.FrameID
	Since             time.Time
	IsDocument, Polls bool
	// Ignored is set once the wait has given up on it.
	Ignored bool
	loader  cdp.LoaderID
}

// trackRequests reports whether the event matters to the wait.
func (t *Tab) trackRequests(event any) bool {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if isPrefetch(event.Request) {
			t.group.prefetches.Store(true)
		}
		if weburl.IsHTTP(event.Request.URL) {
			t.group.settings.Identity.Jar.Use(weburl.Hostname(event.Request.URL))
		}
		return t.requestStarted(event)
	case *network.EventLoadingFinished:
		return t.requestEnded(event.RequestID, false)
	case *network.EventLoadingFailed:
		return t.requestEnded(event.RequestID, true)
	case *network.EventResponseReceived:
		if nav := t.navigation; nav != nil && event.Type == network.ResourceTypeDocument && event.FrameID == t.ID {
			nav.received(event.Response)
		}
	case *network.EventResponseReceivedExtraInfo:
		for name := range event.Headers {
			t.setCookies = t.setCookies || strings.EqualFold(name, "Set-Cookie")
		}
	case *network.EventDataReceived:
		if nav := t.navigation; nav != nil && event.RequestID == nav.documentRequest {
			if nav.size += event.DataLength; nav.size > nav.destination.MaxSize {
				nav.abort(fetch.TooLarge(nav.destination.MaxSize))
			}
		}
	}
	return false
}

// pollRepeats is the repeat from which a script request counts as polling, as in js/agent/work.js.
const pollRepeats = 3

func (t *Tab) requestStarted(event *network.EventRequestWillBeSent) bool {
	isDocument := event.Type == network.ResourceTypeDocument
	// A request with no loader is a worker's own script, whose end is reported to the worker.
	if !isDocument && event.Type != network.ResourceTypeScript && event.Type != network.ResourceTypeStylesheet || event.LoaderID == "" {
		return false
	}
	r := &Request{URL: event.Request.URL, Frame: event.FrameID, loader: event.LoaderID, Since: time.Now(), IsDocument: isDocument}
	if !isDocument || r.Frame != t.ID {
		t.repeats[WorkKey(r.URL)]++
		r.Polls = t.repeats[WorkKey(r.URL)] >= pollRepeats
	}
	t.requests[event.RequestID] = r
	return true
}

func (t *Tab) requestEnded(id network.RequestID, failed bool) bool {
	r := t.requests[id]
	if r == nil {
		return false
	}
	delete(t.requests, id)
	if f := t.frameByID(r.Frame, ""); f != nil && r.IsDocument && failed {
		f.leavingSince = time.Time{}
	}
	return !r.Ignored
}

// WorkKey is a request's key in ready.Options.Skip, as js/agent/work.js makes it.
func WorkKey(url string) string {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		return url[:i]
	}
	return url
}

// ReviewRequests calls review with each open request, under the tab's lock. It may set Ignored.
func (t *Tab) ReviewRequests(review func(*Request)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.requests {
		review(r)
	}
}

// AwaitsRequests reports whether any request is open that the wait has not given up on.
func (t *Tab) AwaitsRequests() (awaits bool) {
	t.ReviewRequests(func(r *Request) { awaits = awaits || !r.Ignored })
	return awaits
}
