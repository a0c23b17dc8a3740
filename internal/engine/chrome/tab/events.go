package tab

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Frame's fields, apart from its ID, are guarded by its tab's mutex.
type Frame struct {
	ID, parent cdp.FrameID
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

func (f *Frame) enter(s *session, url string) {
	*f = Frame{ID: f.ID, parent: f.parent, session: s, url: url, document: f.document + 1}
}

// requested notes a wish to navigate. One for mailto: and the like brings no document.
func (f *Frame) requested(url string) {
	if weburl.IsHTTP(url) || url == "about:srcdoc" || strings.HasPrefix(url, "data:") || strings.HasPrefix(url, "blob:") {
		f.leavingSince, f.leavingFor, f.unborn = time.Now(), url, f.parent != "" && f.document == 1
	}
}

// handle runs on the goroutine that reads the tab's messages, so it must not wait for a reply.
func (t *Tab) handle(s *session, event any) {
	switch event := event.(type) {
	case *target.EventReceivedMessageFromTarget:
		if child, found := s.children.Load(event.SessionID); found {
			t.handle(child.(*session), child.(*session).conn.(*relay).receive(event.Message))
		}
	case *cdpfetch.EventRequestPaused:
		go t.intercept(s, event)
	case *cdpfetch.EventAuthRequired:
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
		t.trackStorage(event)
		if t.navigation != nil {
			t.navigation.trackSending(event)
			t.navigation.trackUnarchived(event)
			t.navigation.trackFaults(event)
			t.navigation.trackResponses(s, event)
		} else if _, isRequest := event.(*network.EventRequestWillBeSent); isRequest && t.blocked {
			t.disturbed = true
		}
		if len(t.frames) > 0 && (t.trackRequests(event) || t.trackFrames(s, event)) {
			t.bump()
		}
	}
}

// tell sends a command that fails only if its request, dialog or tab is gone.
func (t *Tab) tell(s *session, method string, params any) {
	_ = s.conn.Call(t.life, method, params, nil)
}

func (t *Tab) bump() {
	t.version++
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// trackFrames reports whether the event matters to the wait.
func (t *Tab) trackFrames(s *session, event any) bool {
	switch event := event.(type) {
	case *page.EventFrameAttached:
		if t.navigation != nil {
			t.navigation.hadFrames = true
		}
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
			t.end(ErrCrashed)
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

func (t *Tab) frameNavigated(s *session, navigated *cdp.Frame) {
	f := t.frameByID(navigated.ID, navigated.ParentID)
	if f == nil {
		return
	}
	f.enter(s, navigated.URL+navigated.URLFragment)
	f.unreadable = navigated.UnreachableURL != ""
	t.removeChildren(f.ID)
	maps.DeleteFunc(t.requests, func(_ network.RequestID, r *Request) bool {
		return r.Frame == f.ID && r.loader != navigated.LoaderID && !r.IsDocument
	})
	if f.ID != t.ID {
		return
	}
	clear(t.repeats)
	if nav := t.navigation; nav != nil && navigated.URL != "about:blank" {
		nav.committed(navigated)
	}
}

// frameByID returns the frame. An unknown one is added if its parent is given, and is otherwise nil.
func (t *Tab) frameByID(id, parent cdp.FrameID) *Frame {
	for _, f := range t.frames {
		if f.ID == id {
			return f
		}
	}
	if parent == "" {
		return nil
	}
	t.frames = append(t.frames, &Frame{ID: id, parent: parent})
	return t.frames[len(t.frames)-1]
}

func (t *Tab) removeFrame(id cdp.FrameID) {
	t.removeChildren(id)
	t.frames = slices.DeleteFunc(t.frames, func(f *Frame) bool { return f.ID == id })
	maps.DeleteFunc(t.requests, func(_ network.RequestID, r *Request) bool { return r.Frame == id })
}

func (t *Tab) removeChildren(id cdp.FrameID) {
	for _, f := range slices.Clone(t.frames) {
		if f.parent == id {
			t.removeFrame(f.ID)
		}
	}
}

// State is what the tab's events have shown so far.
type State struct {
	// Version counts the events that could lead to more work in the page, and Document the main frame's documents.
	Version, Document int
	URL               string
	// ErrorPage is set if Chromium shows a page of its own.
	ErrorPage bool
}

// State returns the present state.
func (t *Tab) State() State {
	t.mu.Lock()
	defer t.mu.Unlock()
	main := t.frames[0]
	return State{t.version, main.document, main.url, main.unreadable}
}

// Leaving reports whether a script has asked a frame to navigate since that time, and no document has come.
func (t *Tab) Leaving(since time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.frames, func(f *Frame) bool { return f.leavingSince.After(since) })
}

// AwaitEvent returns at the next change of Version, or after the longest time.
func (t *Tab) AwaitEvent(ctx context.Context, longest time.Duration) error {
	select {
	case <-t.changed:
	case <-time.After(longest):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
