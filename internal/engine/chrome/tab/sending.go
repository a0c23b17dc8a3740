package tab

import (
	"context"
	"net/http"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// sending is whether a page's steps have sent something that may have changed the site. It is guarded by the tab's mutex.
type sending struct{ watched, sent, hasSocket bool }

// BeginSteps puts all that the page sends from now on down to its steps. Each request then waits for us,
// since its event may come only after the server has it.
func (nav *Navigation) BeginSteps(ctx context.Context) error {
	t := nav.tab
	t.mu.Lock()
	nav.sending.watched = true
	hasSocket := nav.sending.hasSocket
	t.mu.Unlock()
	// A socket's messages can't be held back.
	if hasSocket {
		if err := nav.beforeSending(); err != nil {
			return err
		}
	}
	return t.setInterception(ctx, t.interception(false, true))
}

// StepsHaveSent reports whether the page has, since BeginSteps, sent a request such as a POST, or a message on a socket.
func (nav *Navigation) StepsHaveSent() bool {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	return nav.sending.sent
}

func (nav *Navigation) beforeSending() error {
	if nav.destination.BeforeSending == nil {
		return nil
	}
	err := nav.destination.BeforeSending()
	if err != nil {
		nav.abort(err)
	}
	return err
}

// trackSending takes in an event, and reports whether it is a step's request that may change something. The caller holds the tab's mutex.
func (nav *Navigation) trackSending(event any) (sends bool) {
	changes := func(request *network.Request, kind network.ResourceType) bool {
		isSafe := request.Method == http.MethodGet || request.Method == http.MethodHead || request.Method == http.MethodOptions
		return nav.sending.watched && !isSafe && (kind != network.ResourceTypePing || nav.isOwn(request.URL))
	}
	isEarlySign := false
	switch event := event.(type) {
	case *cdpfetch.EventRequestPaused:
		sends = changes(event.Request, event.ResourceType)
	case *network.EventRequestWillBeSent:
		sends = changes(event.Request, event.Type)
		isEarlySign = sends
	case *network.EventWebSocketCreated:
		nav.sending.hasSocket, isEarlySign = true, nav.sending.watched
	case *network.EventWebSocketFrameSent:
		sends = nav.sending.watched
	}
	// Not every request of another site's frame waits for us.
	if isEarlySign && !nav.sending.sent {
		go func() { _ = nav.beforeSending() }() // its error ends the navigation
	}
	nav.sending.sent = nav.sending.sent || sends
	return sends
}
