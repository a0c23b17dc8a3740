package tab

import (
	"context"
	"net/http"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// sending is whether a page's steps have sent something that may have changed the site. It is guarded by the tab's mutex.
type sending struct{ watched, sent bool }

// BeginSteps puts all that the page sends from now on down to its steps. Each request then waits for us,
// since its event may come only after the server has it.
func (nav *Navigation) BeginSteps(ctx context.Context) error {
	t := nav.tab
	t.mu.Lock()
	nav.sending.watched = true
	t.mu.Unlock()
	return t.setInterception(ctx, t.interception(false, true))
}

// StepsHaveSent reports whether the page has, since BeginSteps, sent a request such as a POST, or a message on a socket.
func (nav *Navigation) StepsHaveSent() bool {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	return nav.sending.sent
}

// trackSending takes in an event. The caller holds the tab's mutex.
func (nav *Navigation) trackSending(event any) {
	if !nav.sending.watched {
		return
	}
	note := func(request *network.Request, kind network.ResourceType) {
		isSafe := request.Method == http.MethodGet || request.Method == http.MethodHead || request.Method == http.MethodOptions
		isOthersBeacon := kind == network.ResourceTypePing && !nav.isOwn(request.URL)
		nav.sending.sent = nav.sending.sent || !isSafe && !isOthersBeacon
	}
	switch event := event.(type) {
	case *cdpfetch.EventRequestPaused:
		note(event.Request, event.ResourceType)
	case *network.EventRequestWillBeSent:
		note(event.Request, event.Type)
	case *network.EventWebSocketFrameSent:
		nav.sending.sent = true
	}
}
