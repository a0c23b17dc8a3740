package tab

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

var errLeftApp = errors.New("the app loaded a new document")

// ErrNotAPage ends a navigation whose response is a download, or has no content.
var ErrNotAPage = errors.New("the response is not a page")

// A Destination is what a tab is to show.
type Destination struct {
	fetch.Request
	// Document is the answer to the request, if it has been fetched already.
	Document *fetch.Exchange
	// Inert shows Document with its scripts and network blocked.
	Inert bool
	// KeepBody ends the navigation with the response's body, and shows nothing.
	KeepBody bool
	// WantsResponse, unless it is nil, picks the data requests whose responses are kept.
	WantsResponse func(url string) bool
	// BeforeSending, unless it is nil, is called before the page's steps may send something. After an error, the request is not sent.
	BeforeSending func() error
}

// A Navigation is one page's time in a tab.
type Navigation struct {
	tab         *Tab
	destination Destination
	inApp       bool
	// life ends with the reason why the page can't be had.
	life           context.Context
	abort          context.CancelCauseFunc
	exploring      atomic.Bool
	refusedWrites  atomic.Int32
	sourceHasRoots func() bool
	// arrived is set once the page is ready.
	arrived atomic.Bool

	// These are guarded by the tab's mutex.
	hops            int
	documents       int
	documentRequest network.RequestID
	size            int64
	response        fetch.Exchange
	fault           string
	abandoned       []string
	attempts        []string
	open            map[network.RequestID]ownRequest
	resources       []Resource
	faults          []*fetch.RequestError
	recorder        recorder
	refusedData     bool
	failedData      int
	lastFailedData  string
	// lastHop is the last address that the main frame asked for.
	lastHop string
	// public has the frames that show a public document which no gateway guards.
	public     map[cdp.FrameID]string
	unarchived unarchived
	hadFrames  bool
	sending    sending
}

// Start begins the tab's next navigation: a full load, or a move inside the app that it has loaded.
func (t *Tab) Start(to Destination, inApp bool) *Navigation {
	if t.wear += moveWear; !inApp {
		t.wear += loadWear - moveWear
		t.App, t.Unfinished = "", false
	}
	t.finishNavigation()
	nav := &Navigation{tab: t, destination: to, inApp: inApp, open: map[network.RequestID]ownRequest{}, public: map[cdp.FrameID]string{}}
	nav.lastHop, nav.sourceHasRoots = to.URL, sync.OnceValue(func() bool { return mayDeclareRoots(to.Document) })
	if inApp && t.group.Confined {
		nav.public[t.ID] = to.URL
	}
	nav.life, nav.abort = context.WithCancelCause(t.life)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.navigation = nav
	clear(t.requests)
	clear(t.repeats)
	return nav
}

func (t *Tab) finishNavigation() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.navigation != nil {
		t.navigation.abort(errors.New("the page is closed"))
		t.navigation = nil
	}
}

// Bound returns a context that also ends with the navigation or its tab, and gives their cause.
func (nav *Navigation) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return Join(ctx, nav.life)
}

// Join returns a child of ctx that also ends with other, and gives its cause.
func Join(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// Arrive says that the page is ready, and stays in this tab wherever it goes from here.
func (nav *Navigation) Arrive() { nav.arrived.Store(true) }

// Err returns why the page can't be had, or nil.
func (nav *Navigation) Err() error { return context.Cause(nav.life) }

// Progress is how far a navigation has come.
type Progress struct {
	// Hops counts the main frame's requests, and Documents the documents that it has shown.
	Hops, Documents int
	Response        fetch.Exchange
	// Abandoned has the URLs of the requests that the page went without.
	Abandoned []string
	// Unarchived has those that a replay could not answer.
	Unarchived []string
	// Resources are the requests to the page's own site that were answered, and Faults those that failed.
	Resources []Resource
	Faults    []*fetch.RequestError
	// FailedData counts its data requests that failed in any way, a 404 too, in all its documents. LastFailedData describes one.
	FailedData     int
	LastFailedData string
}

// Progress returns the present progress.
func (nav *Navigation) Progress() Progress {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	return Progress{
		Hops: nav.hops, Documents: nav.documents, Response: nav.response, Abandoned: slices.Clone(nav.abandoned),
		Unarchived: slices.Clip(nav.unarchived.urls), Resources: slices.Clip(nav.resources), Faults: slices.Clone(nav.faults),
		FailedData: nav.failedData, LastFailedData: nav.lastFailedData,
	}
}

// Explore stops each request that would follow a link or could change the server. It returns the links stopped so far.
func (nav *Navigation) Explore() (attempts []string) {
	nav.exploring.Store(true)
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	attempts, nav.attempts = nav.attempts, nil
	return attempts
}

// received notes the main document's response. The caller holds the tab's mutex.
func (nav *Navigation) received(response *network.Response) {
	// A service worker's answer is never intercepted.
	if response.FromServiceWorker {
		nav.response.Status = int(response.Status)
	}
	nav.judgePeer(response)
}

// committed notes a new main document. The caller holds the tab's mutex.
func (nav *Navigation) committed(navigated *cdp.Frame) {
	nav.documents++
	nav.faults = nil
	// Chromium shows an error page of its own for a failure status with no body.
	if nav.documents > 1 && navigated.UnreachableURL != "" && (nav.fault != "" || nav.response.Status < 400) {
		if refusal := nav.tab.group.Gateway.Fault(navigated.UnreachableURL); errors.Is(refusal, egress.ErrPrivate) {
			nav.abort(refusal)
		}
		nav.abort(&fetch.NetworkError{Err: fmt.Errorf("the page redirected to %s, which did not load (%s)", weburl.Mask(navigated.UnreachableURL), nav.fault)})
	}
	if nav.documents > 1+fetch.MaxRedirects {
		nav.abort(fetch.ErrTooManyRedirects)
	}
}

func (nav *Navigation) hasDocument() bool { return nav.Progress().Documents > 0 }

func (nav *Navigation) setResponse(response fetch.Exchange) {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	nav.response, nav.fault = response, ""
}

func (nav *Navigation) noteFault(fault string) {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	nav.fault = fault
}

// GiveUp notes a request that the page went without.
func (nav *Navigation) GiveUp(url string) {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	if !slices.Contains(nav.abandoned, url) {
		nav.abandoned = append(nav.abandoned, url)
	}
}

// soonRefresh matches a Refresh header that leads elsewhere within two seconds.
var soonRefresh = regexp.MustCompile(`^\s*[0-2](\.\d*)?\s*[;,]\s*\S`)

// RefreshIsDue reports whether the response's headers will soon send the page elsewhere.
func (nav *Navigation) RefreshIsDue() bool {
	return soonRefresh.MatchString(nav.Progress().Response.Header.Get("Refresh"))
}
