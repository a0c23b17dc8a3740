package tab

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/action"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// inertPolicy lets a saved page be parsed and styled as in a browser, and do nothing else.
const inertPolicy = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'"

var blankImage = &fetch.Exchange{
	Status: http.StatusOK,
	Header: http.Header{"Content-Type": {"image/svg+xml"}, "Cache-Control": {"no-store"}},
	Body:   []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>`),
}

var noContent = &fetch.Exchange{Status: http.StatusNoContent, Header: http.Header{"Cache-Control": {"no-store"}}}

func (t *Tab) intercept(s *session, paused *cdpfetch.EventRequestPaused) {
	t.mu.Lock()
	nav := t.navigation
	sends := nav != nil && nav.trackSending(paused)
	t.mu.Unlock()
	answer := refuse(paused)
	if !sends || nav.beforeSending() == nil {
		answer = t.decide(s, nav, paused)
	}
	err := s.conn.Call(t.life, answer.method, answer.params, nil)
	// A request whose headers Chromium refuses would stay paused until the timeout.
	if err != nil && nav != nil && strings.Contains(strings.ToLower(err.Error()), "header") {
		nav.abort(fmt.Errorf("the browser refuses a header for %s: %w", weburl.Mask(paused.Request.URL), err))
	}
}

func (t *Tab) decide(s *session, nav *Navigation, paused *cdpfetch.EventRequestPaused) command {
	isDocument := paused.ResourceType == network.ResourceTypeDocument
	isAnswered := paused.ResponseStatusCode != 0 || paused.ResponseErrorReason != ""
	settings := t.group.settings
	switch {
	case isPrefetch(paused.Request):
		t.group.prefetches.Store(true)
		return fulfil(paused, noContent)
	// An app that is about to be moved must not meet an error.
	case nav == nil && !isDocument && paused.ResourceType != network.ResourceTypeMedia && !t.interceptsAll():
	case nav == nil:
		// The tab's last page is still running, and has no more business.
		return refuse(paused)
	case isAnswered && paused.FrameID != t.ID:
		return t.showDocument(s, nav, paused)
	case isAnswered:
		return t.documentAnswered(nav, paused)
	case nav.exploring.Load() && t.stopsWhileExploring(nav, paused):
		t.noteRefusal(nav, paused)
		return refuse(paused)
	case isDocument && paused.FrameID == t.ID:
		return t.documentRequested(nav, paused)
	case t.forbids(nav, paused),
		paused.ResourceType == network.ResourceTypeMedia,
		paused.ResourceType == network.ResourceTypeFont && !settings.Images:
		return refuse(paused)
	case paused.ResourceType == network.ResourceTypeImage && !settings.Images:
		return fulfil(paused, blankImage)
	case !isDocument && t.group.Stalled.Has(paused.Request.URL):
		nav.GiveUp(paused.Request.URL)
		return refuse(paused)
	case isDocument && t.isUnconfinedPublic(nav, paused.FrameID):
		return t.publicFrameRequested(s, nav, paused)
	}
	return command{cdpfetch.ContinueRequest.Method, t.withHeaders(paused, nil)}
}

// documentRequested handles each hop of the main frame's navigations.
func (t *Tab) documentRequested(nav *Navigation, paused *cdpfetch.EventRequestPaused) command {
	to, url := nav.destination, paused.Request.URL+paused.Request.URLFragment
	t.mu.Lock()
	first := nav.hops == 0 && !nav.inApp
	// Before our own request, one that a script asked for is the last page's.
	late := first && t.frames[0].leavingFor == url && url != to.URL
	from := nav.lastHop
	if !late {
		nav.hops++
		nav.lastHop = url
		nav.documentRequest, nav.size = paused.NetworkID, 0
	}
	hops := nav.hops
	t.mu.Unlock()

	var objection error
	switch {
	case late, to.Inert && !first:
		return refuse(paused)
	case nav.inApp:
		objection = errLeftApp
	case hops > 1+fetch.MaxRedirects:
		objection = fetch.ErrTooManyRedirects
	case !first && to.Guard.Redirect != nil:
		objection = to.Guard.Redirect(url)
	case first && t.mayShow(nav):
		t.noteDocument(nav, t.ID, url)
		nav.setResponse(*to.Document)
		return fulfil(paused, documentToShow(to))
	}
	if objection == nil && !first {
		objection = to.CheckHop(nav.life, t.dialer(), from, url)
	}
	if objection == nil && t.noteDocument(nav, t.ID, url) {
		objection = t.watchPublicDocuments(t.root, nav, t.ID)
	}
	if objection != nil {
		nav.abort(objection)
		return refuse(paused)
	}
	var own http.Header
	if !nav.hasDocument() && weburl.Origin(url) == weburl.Origin(to.URL) {
		own = to.Headers
	}
	params := t.withHeaders(paused, own)
	if first && to.Guard.Pace != nil {
		to.Guard.Pace()
	}
	if first {
		params.Method, params.PostData = to.Method, []byte(to.Payload)
	}
	params.InterceptResponse = new(true)
	return command{cdpfetch.ContinueRequest.Method, params}
}

// mayShow reports whether the destination's document can be used in place of a request. A remote browser
// would take a private one for public and cut it off from its own server, so that one asks again.
func (t *Tab) mayShow(nav *Navigation) bool {
	to := nav.destination
	return to.Document != nil && (!t.group.settings.Remote || to.Inert || !to.IsGet() || !t.dialer().IsPrivate(nav.life, to.URL))
}

// documentAnswered stops a response that is not a page before it is downloaded.
func (t *Tab) documentAnswered(nav *Navigation, paused *cdpfetch.EventRequestPaused) command {
	response := responseOf(paused)
	switch {
	case paused.ResponseErrorReason != "":
		nav.noteFault(string(paused.ResponseErrorReason))
	case response.Header.Get(egress.NotArchivedHeader) != "":
		nav.abort(fmt.Errorf("%s is %w", WorkKey(response.URL), egress.ErrNotArchived))
		return refuse(paused)
	case response.IsRedirect():
	case !t.group.Confined && !nav.arrived.Load() && t.publicPageAbove(nav, t.ID) != "":
		nav.abort(&PublicPageError{response.URL + paused.Request.URLFragment})
		return refuse(paused)
	// A wall in front of a file gets to run its challenge.
	case response.IsPage() && (!nav.destination.KeepBody || response.MayBeWall()):
		nav.setResponse(response)
		return t.showDocument(t.root, nav, paused)
	case nav.hasDocument() && !nav.destination.KeepBody:
		// A page that starts a download stays where it is.
		return refuse(paused)
	default:
		if nav.destination.KeepBody {
			body, err := call(t.life, t.root, cdpfetch.GetResponseBody, cdpfetch.GetResponseBodyParams{RequestID: paused.RequestID})
			if err != nil {
				nav.abort(&fetch.NetworkError{Err: fmt.Errorf("reading the response: %w", err)})
			}
			response.Body = body.Body
		}
		nav.setResponse(response)
		nav.abort(ErrNotAPage)
		return refuse(paused)
	}
	return command{cdpfetch.ContinueRequest.Method, cdpfetch.ContinueRequestParams{RequestID: paused.RequestID}}
}

// showDocument lets a response through, less its speculation rules, and with the policy that a public document may need.
func (t *Tab) showDocument(s *session, nav *Navigation, paused *cdpfetch.EventRequestPaused) command {
	headers := slices.DeleteFunc(slices.Clone(paused.ResponseHeaders), func(h *cdpfetch.HeaderEntry) bool {
		return strings.EqualFold(h.Name, "Speculation-Rules")
	})
	response := responseOf(paused)
	switch {
	case paused.ResponseErrorReason != "" || response.IsRedirect():
	case t.isUnconfinedPublic(nav, paused.FrameID):
		return withPublicPolicy(s, nav, paused, headers)
	case len(headers) < len(paused.ResponseHeaders):
		params := cdpfetch.ContinueResponseParams{RequestID: paused.RequestID, ResponseCode: paused.ResponseStatusCode, ResponseHeaders: headers}
		return command{cdpfetch.ContinueResponse.Method, params}
	}
	return command{cdpfetch.ContinueRequest.Method, cdpfetch.ContinueRequestParams{RequestID: paused.RequestID}}
}

func responseOf(paused *cdpfetch.EventRequestPaused) fetch.Exchange {
	response := fetch.Exchange{URL: paused.Request.URL, Status: int(paused.ResponseStatusCode), Header: http.Header{}}
	for _, header := range paused.ResponseHeaders {
		response.Header.Add(header.Name, header.Value)
	}
	return response
}

// stopsWhileExploring reports whether a request would follow a link or could change the server.
func (t *Tab) stopsWhileExploring(nav *Navigation, paused *cdpfetch.EventRequestPaused) bool {
	request := paused.Request
	isGet := request.Method == http.MethodGet
	if paused.ResourceType != network.ResourceTypeDocument {
		return !isGet && request.Method != http.MethodHead || action.Named(request.URL)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	// A frame that a click has added may load. One that has a document is going somewhere.
	if f := t.frameByID(paused.FrameID, ""); isGet && paused.FrameID != t.ID && (f == nil || f.url == "about:blank" || f.url == "") {
		return action.Named(request.URL)
	}
	if isGet {
		nav.attempts = append(nav.attempts, request.URL+request.URLFragment)
	}
	return true
}
