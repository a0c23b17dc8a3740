package tab

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/web/egress"
)

// unarchived is what a replayed page has asked for in vain. It is guarded by the tab's mutex.
type unarchived struct {
	// open has the addresses of the requests that could draw something. refused has those that were marked before we knew that.
	open    map[network.RequestID]string
	refused map[network.RequestID]bool
	urls    []string
}

var drawingTypes = []network.ResourceType{
	network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeStylesheet,
	network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeEventSource,
}

func (nav *Navigation) trackUnarchived(event any) {
	if !nav.tab.dialer().Offline {
		return
	}
	u := &nav.unarchived
	if u.open == nil {
		u.open, u.refused = map[network.RequestID]string{}, map[network.RequestID]bool{}
	}
	var id network.RequestID
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if slices.Contains(drawingTypes, event.Type) || event.Type == "Preflight" {
			id, u.open[event.RequestID] = event.RequestID, event.Request.URL
		}
	// An archive has no messages of a socket.
	case *network.EventWebSocketCreated:
		id, u.open[event.RequestID], u.refused[event.RequestID] = event.RequestID, event.URL, true
	case *network.EventResponseReceived:
		id, u.refused[event.RequestID] = event.RequestID, u.refused[event.RequestID] || isNotArchived(event.Response.Headers)
	// Without CORS headers, only this event has the response's.
	case *network.EventResponseReceivedExtraInfo:
		id, u.refused[event.RequestID] = event.RequestID, u.refused[event.RequestID] || isNotArchived(event.Headers)
	}
	if url := WorkKey(u.open[id]); url != "" && u.refused[id] && len(u.urls) < mostNoted && !slices.Contains(u.urls, url) {
		u.urls = append(u.urls, url)
	}
}

func isNotArchived(headers network.Headers) bool {
	for name := range headers {
		if strings.EqualFold(name, egress.NotArchivedHeader) {
			return true
		}
	}
	return false
}
