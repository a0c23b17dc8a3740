package tab

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// mostNoted bounds the requests that a navigation remembers, for a page that makes them without end.
const mostNoted = 256

// A Resource is a script, frame or data request that a page got from its own site.
type Resource struct {
	URL    string
	IsData bool
	// Sends is set for a method other than GET and HEAD.
	Sends bool
}

// An ownRequest is one that the page needs, to its own site, on its way.
type ownRequest struct {
	Resource
	// isMain is set for the document itself, whose status is the page's own.
	isMain bool
}

// trackFaults notes how the page's own requests end. The caller holds the tab's mutex.
func (nav *Navigation) trackFaults(event any) {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		url, isMain := event.Request.URL, event.Type == network.ResourceTypeDocument && event.FrameID == nav.tab.ID
		isData := event.Type == network.ResourceTypeXHR || event.Type == network.ResourceTypeFetch || event.Type == network.ResourceTypeEventSource
		delete(nav.open, event.RequestID) // a redirect may lead to another site
		if isMain || (isData || event.Type == network.ResourceTypeScript || event.Type == network.ResourceTypeDocument) && nav.isOwn(url) {
			nav.open[event.RequestID] = ownRequest{Resource{url, isData, event.Request.Method != http.MethodGet && event.Request.Method != http.MethodHead}, isMain}
		}
	case *network.EventWebSocketCreated:
		if url := "http" + strings.TrimPrefix(event.URL, "ws"); nav.isOwn(url) {
			nav.answered(ownRequest{Resource: Resource{URL: url, IsData: true}}, http.StatusSwitchingProtocols, nil)
		}
	case *network.EventResponseReceived:
		if r, found := nav.open[event.RequestID]; found {
			nav.answered(r, event.Response.Status, event.Response.Headers)
		}
	case *network.EventResponseReceivedExtraInfo:
		// A gateway's error page lacks the CORS headers, and then only this event has its status.
		if r, found := nav.open[event.RequestID]; found && event.StatusCode >= http.StatusBadRequest {
			nav.answered(r, event.StatusCode, event.Headers)
		}
	case *network.EventLoadingFinished:
		delete(nav.open, event.RequestID)
	case *network.EventLoadingFailed:
		if r, found := nav.open[event.RequestID]; found && !event.Canceled && connectionFault.MatchString(event.ErrorText) {
			nav.fail(r.Resource, &fetch.NetworkError{Err: errors.New(event.ErrorText)})
			nav.countFailedData(r.Resource, "failed")
		}
		delete(nav.open, event.RequestID)
	}
}

// connectionFault matches those of Chromium's errors that another try may not meet.
var connectionFault = regexp.MustCompile(`CONNECTION|EMPTY_RESPONSE|TIMED_OUT|NAME_|UNREACHABLE|NETWORK_|DISCONNECTED|SOCKET|INCOMPLETE_CHUNKED|LENGTH_MISMATCH|TRUNCATED|HTTP2_|SSL_PROTOCOL|INSUFFICIENT_RESOURCES`)

func (nav *Navigation) isOwn(url string) bool {
	return weburl.IsHTTP(url) && weburl.Site(url) == weburl.Site(nav.tab.frames[0].url)
}

func (nav *Navigation) answered(r ownRequest, status int64, headers network.Headers) {
	if r.isMain {
		return
	}
	nav.refusedData = nav.refusedData || r.IsData && status == http.StatusUnauthorized
	if status >= http.StatusBadRequest {
		nav.countFailedData(r.Resource, fmt.Sprint("answered ", status))
	}
	header := http.Header{}
	for name, value := range headers {
		if strings.EqualFold(name, "Retry-After") {
			header.Set(name, fmt.Sprint(value))
		}
	}
	if err := fetch.NewStatusError(int(status), header); fetch.MayPass(err) {
		nav.fail(r.Resource, err)
		return
	}
	// An app that has tried again by itself lacks nothing.
	nav.faults = slices.DeleteFunc(nav.faults, func(fault *fetch.RequestError) bool { return fault.URL == r.URL })
	if len(nav.resources) < mostNoted {
		nav.resources = append(nav.resources, r.Resource)
	}
}

func (nav *Navigation) countFailedData(r Resource, how string) {
	if r.IsData {
		nav.failedData, nav.lastFailedData = nav.failedData+1, weburl.Mask(r.URL)+" "+how
	}
}

func (nav *Navigation) fail(r Resource, err error) {
	if len(nav.faults) < mostNoted && !slices.ContainsFunc(nav.faults, func(fault *fetch.RequestError) bool { return fault.URL == r.URL }) {
		nav.faults = append(nav.faults, &fetch.RequestError{URL: r.URL, IsData: r.IsData, Err: err})
	}
}
