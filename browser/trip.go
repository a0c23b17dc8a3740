package browser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

var errLeftApp = errors.New("the app loaded a new document")

// notAPage ends a trip whose response is a download, or has no content.
type notAPage struct{ url string }

func (*notAPage) Error() string { return "the response is not a page" }

// A trip is one page's time in a tab.
type trip struct {
	tab   *tab
	plan  *visit.Plan
	inApp bool
	// life ends with the reason why the page can't be had.
	life      context.Context
	abort     context.CancelCauseFunc
	exploring atomic.Bool

	// These are guarded by the tab's mutex.
	hops            int
	documents       int
	documentRequest network.RequestID
	size            int64
	response        visit.Document
	fault           string
	abandoned       []string
	attempts        []string
}

func (t *tab) startTrip(plan *visit.Plan, inApp bool) *trip {
	trip := &trip{tab: t, plan: plan, inApp: inApp}
	trip.life, trip.abort = context.WithCancelCause(t.life)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trip = trip
	clear(t.requests)
	clear(t.repeats)
	return trip
}

func (trip *trip) finish() {
	trip.abort(errors.New("the page is closed"))
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	if trip.tab.trip == trip {
		trip.tab.trip = nil
	}
}

// received notes the main document's response. The caller holds the tab's mutex.
func (trip *trip) received(response *network.Response) {
	// A service worker's answer is never intercepted.
	if response.FromServiceWorker {
		trip.response.Status = int(response.Status)
	}
	// The browser looks names up by itself, and may get another address than we did. A proxy's says nothing.
	settings, judge := trip.tab.chromium.settings, trip.plan.Guard.Dial
	address, err := netip.ParseAddr(strings.Trim(response.RemoteIPAddress, "[]"))
	if judge != nil && err == nil && settings.identity.Proxy == nil && settings.RemoteURL == "" {
		if err := judge(address); err != nil {
			trip.abort(err)
		}
	}
}

// committed notes a new main document. The caller holds the tab's mutex.
func (trip *trip) committed(navigated *cdp.Frame) {
	trip.documents++
	// Chromium shows an error page of its own for a failure status with no body.
	if trip.documents > 1 && navigated.UnreachableURL != "" && (trip.fault != "" || trip.response.Status < 400) {
		trip.abort(&visit.NetworkError{Err: fmt.Errorf("the page redirected to %s, which did not load (%s)", weburl.Mask(navigated.UnreachableURL), trip.fault)})
	}
	if trip.documents > 1+visit.MaxRedirects {
		trip.abort(visit.ErrTooManyRedirects)
	}
}

func (trip *trip) hasDocument() bool {
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	return trip.documents > 0
}

func (trip *trip) setResponse(response visit.Document) {
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	trip.response, trip.fault = response, ""
}

func (trip *trip) noteFault(fault string) {
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	trip.fault = fault
}

// giveUp notes a request that the page went without.
func (trip *trip) giveUp(url string) {
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	if !slices.Contains(trip.abandoned, url) {
		trip.abandoned = append(trip.abandoned, url)
	}
}

func (trip *trip) status() int {
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	return trip.response.Status
}

// soonRefresh matches a Refresh header that leads elsewhere within two seconds.
var soonRefresh = regexp.MustCompile(`^\s*[0-2](\.\d*)?\s*[;,]\s*\S`)

func (trip *trip) refreshIsDue() bool {
	trip.tab.mu.Lock()
	defer trip.tab.mu.Unlock()
	return soonRefresh.MatchString(trip.response.Header.Get("Refresh"))
}
