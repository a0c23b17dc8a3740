package tab

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

// withHeaders adds the headers that may go to the request's host. They hold for this hop alone, so no redirect carries them on.
func (t *Tab) withHeaders(paused *cdpfetch.EventRequestPaused, own http.Header) cdpfetch.ContinueRequestParams {
	params := cdpfetch.ContinueRequestParams{RequestID: paused.RequestID}
	extra := t.group.settings.Identity.HeadersFor(paused.Request.URL)
	if len(extra)+len(own) == 0 {
		return params
	}
	all := http.Header{}
	for name, value := range paused.Request.Headers {
		all.Set(name, fmt.Sprint(value))
	}
	// Chromium sends its own all the same. One that we named would go whole to wherever a redirect leads.
	all.Del("Referer")
	maps.Copy(all, extra)
	for name, values := range own {
		all[http.CanonicalHeaderKey(name)] = values
	}
	for name, values := range all {
		if all[name] = []string{strings.Join(values, ", ")}; identity.IsOfConnection(name) || name == "Host" {
			delete(all, name)
		}
	}
	params.Headers = headerEntries(all)
	return params
}

func documentToShow(to Destination) *fetch.Exchange {
	shown := *to.Document
	shown.Header = shown.Header.Clone()
	// The body is decoded already, and the jar has the cookies.
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding", "Set-Cookie", "Speculation-Rules"} {
		shown.Header.Del(name)
	}
	if to.Inert {
		shown.Header = http.Header{"Content-Type": shown.Header["Content-Type"], "Content-Security-Policy": {inertPolicy}, "X-Dns-Prefetch-Control": {"off"}}
	}
	return &shown
}

func fulfil(paused *cdpfetch.EventRequestPaused, document *fetch.Exchange) command {
	body := document.Body
	if len(body) == 0 {
		body = []byte("\n") // with none, Chromium asks the server after all
	}
	return command{cdpfetch.FulfillRequest.Method, cdpfetch.FulfillRequestParams{
		RequestID: paused.RequestID, ResponseCode: int64(document.Status), ResponsePhrase: "Served", ResponseHeaders: headerEntries(document.Header), Body: body,
	}}
}

func refuse(paused *cdpfetch.EventRequestPaused) command {
	// Any other reason would replace the document with an error page.
	return command{cdpfetch.FailRequest.Method, cdpfetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted}}
}

func headerEntries(header http.Header) []*cdpfetch.HeaderEntry {
	var entries []*cdpfetch.HeaderEntry
	for name, values := range header {
		for _, value := range values {
			entries = append(entries, &cdpfetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}

// answerChallenge gives the proxy its password, and no one else.
func (t *Tab) answerChallenge(s *session, event *cdpfetch.EventAuthRequired) {
	answer := &cdpfetch.AuthChallengeResponse{Response: "CancelAuth"}
	if user := t.proxyLogin(event.AuthChallenge.Origin); event.AuthChallenge.Source == "Proxy" && user != nil {
		answer.Response, answer.Username = "ProvideCredentials", user.Username()
		answer.Password, _ = user.Password()
	}
	t.tell(s, cdpfetch.ContinueWithAuth.Method, cdpfetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: answer})
}
