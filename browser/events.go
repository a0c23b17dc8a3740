package browser

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

var now = time.Now

// A frame's fields are guarded by its tab's mutex.
type frame struct {
	id, parent cdp.FrameID
	session    *session
	url        string
	// document counts the documents that the frame has held.
	document int
	world    runtime.ExecutionContextID
	hasReach bool
	// unreadable is set for an error page, and for a frame that has crashed or stopped answering.
	unreadable bool
	// unborn is set while the frame has only the blank document that stands in for its first one.
	unborn bool
	// leavingSince is set between a script's wish to navigate and the new document.
	leavingSince time.Time
	leavingFor   string
}

func (f *frame) enter(s *session, url string) {
	*f = frame{id: f.id, parent: f.parent, session: s, url: url, document: f.document + 1}
}

// requested notes a wish to navigate. One for mailto: and the like brings no document.
func (f *frame) requested(url string) {
	if weburl.IsHTTP(url) || url == "about:srcdoc" || strings.HasPrefix(url, "data:") || strings.HasPrefix(url, "blob:") {
		f.leavingSince, f.leavingFor, f.unborn = now(), url, f.parent != "" && f.document == 1
	}
}

// A request is a script, style sheet or document on its way. The page scripts count data requests.
type request struct {
	url        string
	frame      cdp.FrameID
	loader     cdp.LoaderID
	since      time.Time
	isDocument bool
	polls      bool
	ignored    bool
}

// handle runs on the goroutine that reads the tab's messages, so it must not wait for a reply.
func (t *tab) handle(s *session, event any) {
	switch event := event.(type) {
	case *target.EventReceivedMessageFromTarget:
		if child, found := s.children.Load(event.SessionID); found {
			t.handle(child.(*session), child.(*session).conn.(*relay).receive(event.Message))
		}
	case *fetch.EventRequestPaused:
		go t.intercept(s, event)
	case *fetch.EventAuthRequired:
		go t.answerChallenge(s, event)
	case *page.EventWindowOpen:
		if !t.closingPopups.Swap(true) {
			go t.closePopups()
		}
	case *page.EventJavascriptDialogOpening:
		go t.tell(s, page.HandleJavaScriptDialog.Method, page.HandleJavaScriptDialogParams{Accept: event.Type == "beforeunload"})
	default:
		t.mu.Lock()
		defer t.mu.Unlock()
		if len(t.frames) > 0 && (t.trackRequests(event) || t.trackFrames(s, event)) {
			t.bump()
		}
	}
}

// tell sends a command that fails only if its request, dialog or tab is gone.
func (t *tab) tell(s *session, method string, params any) {
	_ = s.conn.Call(t.life, method, params, nil)
}

func (t *tab) bump() {
	t.version++
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// trackRequests reports whether the event matters to the wait.
func (t *tab) trackRequests(event any) bool {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		return t.requestStarted(event)
	case *network.EventLoadingFinished:
		return t.requestEnded(event.RequestID, false)
	case *network.EventLoadingFailed:
		return t.requestEnded(event.RequestID, true)
	case *network.EventResponseReceived:
		if trip := t.trip; trip != nil && event.Type == network.ResourceTypeDocument && event.FrameID == t.id {
			trip.received(event.Response)
		}
	case *network.EventResponseReceivedExtraInfo:
		for name := range event.Headers {
			t.setCookies = t.setCookies || strings.EqualFold(name, "Set-Cookie")
		}
	case *network.EventDataReceived:
		if trip := t.trip; trip != nil && event.RequestID == trip.documentRequest {
			if trip.size += event.DataLength; trip.size > trip.plan.MaxSize {
				trip.abort(visit.TooLarge(trip.plan.MaxSize))
			}
		}
	}
	return false
}

// pollRepeats is the repeat from which a script request counts as polling, as in js/agent/work.js.
const pollRepeats = 3

func (t *tab) requestStarted(event *network.EventRequestWillBeSent) bool {
	isDocument := event.Type == network.ResourceTypeDocument
	// A request with no loader is a worker's own script, whose end is reported to the worker.
	if !isDocument && event.Type != network.ResourceTypeScript && event.Type != network.ResourceTypeStylesheet || event.LoaderID == "" {
		return false
	}
	r := &request{url: event.Request.URL, frame: event.FrameID, loader: event.LoaderID, since: now(), isDocument: isDocument}
	if !isDocument || r.frame != t.id {
		t.repeats[workKey(r.url)]++
		r.polls = t.repeats[workKey(r.url)] >= pollRepeats
	}
	t.requests[event.RequestID] = r
	return true
}

func (t *tab) requestEnded(id network.RequestID, failed bool) bool {
	r := t.requests[id]
	if r == nil {
		return false
	}
	delete(t.requests, id)
	if f := t.frameByID(r.frame, ""); f != nil && r.isDocument && failed {
		f.leavingSince = time.Time{}
	}
	return !r.ignored
}

// trackFrames reports whether the event matters to the wait.
func (t *tab) trackFrames(s *session, event any) bool {
	switch event := event.(type) {
	case *page.EventFrameAttached:
		t.frameByID(event.FrameID, event.ParentFrameID).enter(s, "about:blank")
	case *page.EventFrameNavigated:
		t.frameNavigated(s, event.Frame)
	case *page.EventNavigatedWithinDocument:
		if f := t.frameByID(event.FrameID, ""); f != nil {
			f.url, f.leavingSince = event.URL, time.Time{}
		}
		return false
	case *page.EventFrameRequestedNavigation:
		if f := t.frameByID(event.FrameID, ""); f != nil && event.Disposition == "currentTab" {
			f.requested(event.URL)
		}
	case *page.EventFrameStoppedLoading:
		f := t.frameByID(event.FrameID, "")
		if f == nil || !f.unborn {
			return false
		}
		f.unborn, f.leavingSince = false, time.Time{}
	case *page.EventFrameDetached:
		if event.Reason == "remove" {
			t.removeFrame(event.FrameID)
		}
	case *target.EventAttachedToTarget:
		t.attach(s, event)
	case *target.EventDetachedFromTarget:
		t.detach(s, event.SessionID)
	case *inspector.EventTargetCrashed:
		if s == t.root {
			t.end(errCrashed)
		}
		for _, f := range t.frames {
			f.unreadable = f.unreadable || f.session == s
		}
	case *inspector.EventDetached:
		if s == t.root {
			t.end(errors.New("the page closed its own tab"))
		}
	default:
		return false
	}
	return true
}

func (t *tab) frameNavigated(s *session, navigated *cdp.Frame) {
	f := t.frameByID(navigated.ID, navigated.ParentID)
	if f == nil {
		return
	}
	f.enter(s, navigated.URL+navigated.URLFragment)
	f.unreadable = navigated.UnreachableURL != ""
	t.removeChildren(f.id)
	maps.DeleteFunc(t.requests, func(_ network.RequestID, r *request) bool {
		return r.frame == f.id && r.loader != navigated.LoaderID && !r.isDocument
	})
	if f.id != t.id {
		return
	}
	clear(t.repeats)
	if trip := t.trip; trip != nil && navigated.URL != "about:blank" {
		trip.committed(navigated)
	}
}

// frameByID returns the frame. An unknown one is added if its parent is given, and is otherwise nil.
func (t *tab) frameByID(id, parent cdp.FrameID) *frame {
	for _, f := range t.frames {
		if f.id == id {
			return f
		}
	}
	if parent == "" {
		return nil
	}
	t.frames = append(t.frames, &frame{id: id, parent: parent})
	return t.frames[len(t.frames)-1]
}

func (t *tab) removeFrame(id cdp.FrameID) {
	t.removeChildren(id)
	t.frames = slices.DeleteFunc(t.frames, func(f *frame) bool { return f.id == id })
	maps.DeleteFunc(t.requests, func(_ network.RequestID, r *request) bool { return r.frame == id })
}

func (t *tab) removeChildren(id cdp.FrameID) {
	for _, f := range slices.Clone(t.frames) {
		if f.parent == id {
			t.removeFrame(f.id)
		}
	}
}

// workKey is a request's key in visit.Plan.Skip, as js/agent/work.js makes it.
func workKey(url string) string {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		return url[:i]
	}
	return url
}
