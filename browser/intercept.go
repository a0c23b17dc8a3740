package browser

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// inertPolicy lets a saved page be parsed and styled as in a browser, and do nothing else.
const inertPolicy = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'"

var blankImage = &visit.Document{
	Status: http.StatusOK,
	Header: http.Header{"Content-Type": {"image/svg+xml"}, "Cache-Control": {"no-store"}},
	Body:   []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>`),
}

// interceptsAll reports whether every request has to pass through us, which costs a round trip each.
func (t *tab) interceptsAll() bool {
	s := t.chromium.settings
	return s.Explore || s.identity.HasHeaders() || t.hasProxyPassword()
}

func (t *tab) hasProxyPassword() bool {
	proxy := t.chromium.settings.identity.Proxy
	return proxy != nil && proxy.User != nil && proxy.Scheme != "socks5"
}

var patternEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

func (t *tab) interception() fetch.EnableParams {
	if t.interceptsAll() {
		return fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}, HandleAuthRequests: new(t.hasProxyPassword())}
	}
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}, {ResourceType: network.ResourceTypeMedia}}
	if s := t.chromium.settings; s.RemoteURL != "" && !s.Images {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypeImage}, &fetch.RequestPattern{ResourceType: network.ResourceTypeFont})
	}
	for _, key := range t.chromium.stalled.list() {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: patternEscaper.Replace(key) + "*"})
	}
	return fetch.EnableParams{Patterns: patterns}
}

func (t *tab) intercept(s *session, paused *fetch.EventRequestPaused) {
	t.mu.Lock()
	trip := t.trip
	t.mu.Unlock()
	answer := t.decide(trip, paused)
	t.tell(s, answer.method, answer.params)
}

func (t *tab) decide(trip *trip, paused *fetch.EventRequestPaused) command {
	isDocument := paused.ResourceType == network.ResourceTypeDocument
	settings := t.chromium.settings
	switch {
	case trip == nil:
		// The tab's last page is still running, and has no more business.
		return refuse(paused)
	case paused.ResponseStatusCode != 0 || paused.ResponseErrorReason != "":
		return t.documentAnswered(trip, paused)
	case trip.exploring.Load() && t.stopsWhileExploring(trip, paused):
		return refuse(paused)
	case isDocument && paused.FrameID == t.id:
		return t.documentRequested(trip, paused)
	case isDocument && trip.plan.Guard.Frame != nil && trip.plan.Guard.Frame(paused.Request.URL) != nil,
		paused.ResourceType == network.ResourceTypeMedia,
		paused.ResourceType == network.ResourceTypeFont && !settings.Images:
		return refuse(paused)
	case paused.ResourceType == network.ResourceTypeImage && !settings.Images:
		return fulfil(paused, blankImage)
	case !isDocument && t.chromium.stalled.has(paused.Request.URL):
		trip.giveUp(paused.Request.URL)
		return refuse(paused)
	}
	return command{fetch.ContinueRequest.Method, t.dress(paused, nil)}
}

// documentRequested handles each hop of the main frame's navigations.
func (t *tab) documentRequested(trip *trip, paused *fetch.EventRequestPaused) command {
	plan, url := trip.plan, paused.Request.URL+paused.Request.URLFragment
	t.mu.Lock()
	first := trip.hops == 0 && !trip.inApp
	// Before our own request, one that a script asked for is the last page's.
	late := first && t.frames[0].leavingFor == url && url != plan.URL
	if !late {
		trip.hops++
		trip.documentRequest, trip.size = paused.NetworkID, 0
	}
	hops := trip.hops
	t.mu.Unlock()

	var objection error
	switch {
	case late, plan.Inert && !first:
		return refuse(paused)
	case trip.inApp:
		objection = errLeftApp
	case hops > 1+visit.MaxRedirects:
		objection = visit.ErrTooManyRedirects
	case !first && plan.Guard.Redirect != nil:
		objection = plan.Guard.Redirect(url)
	case first && t.mayShow(plan):
		trip.setResponse(*plan.Document)
		return fulfil(paused, documentToShow(plan))
	}
	if objection != nil {
		trip.abort(objection)
		return refuse(paused)
	}
	var own http.Header
	if !trip.hasDocument() && weburl.Origin(url) == weburl.Origin(plan.URL) {
		own = plan.Headers
	}
	params := t.dress(paused, own)
	if first && plan.Guard.Sending != nil {
		plan.Guard.Sending()
	}
	if first {
		params.Method, params.PostData = plan.Method, []byte(plan.Payload)
	}
	params.InterceptResponse = new(true)
	return command{fetch.ContinueRequest.Method, params}
}

// mayShow reports whether the plan's document can be used in place of a request. A remote browser
// would take a private one for public and cut it off from its own server, so that one asks again.
func (t *tab) mayShow(plan *visit.Plan) bool {
	isGet := plan.Method == "" || plan.Method == http.MethodGet
	return plan.Document != nil && (!plan.Document.Private || t.chromium.settings.RemoteURL == "" || !isGet)
}

// documentAnswered stops a response that is not a page before it is downloaded.
func (t *tab) documentAnswered(trip *trip, paused *fetch.EventRequestPaused) command {
	response := visit.Document{Status: int(paused.ResponseStatusCode), Header: http.Header{}}
	for _, header := range paused.ResponseHeaders {
		response.Header.Add(header.Name, header.Value)
	}
	switch {
	case paused.ResponseErrorReason != "":
		trip.noteFault(string(paused.ResponseErrorReason))
	case visit.IsRedirect(response.Status, response.Header):
	case visit.IsPage(response.Status, response.Header) && !trip.plan.KeepBody:
		trip.setResponse(response)
	case trip.hasDocument():
		// A page that starts a download stays where it is.
		return refuse(paused)
	default:
		if trip.plan.KeepBody {
			body, err := call(t.life, t.root, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: paused.RequestID})
			if err != nil {
				trip.abort(&visit.NetworkError{Err: fmt.Errorf("reading the response: %w", err)})
			}
			response.Body = body.Body
		}
		trip.setResponse(response)
		trip.abort(&notAPage{url: paused.Request.URL})
		return refuse(paused)
	}
	return command{fetch.ContinueRequest.Method, fetch.ContinueRequestParams{RequestID: paused.RequestID}}
}

// dress adds the headers that may go to the request's host. They hold for this hop alone, so no redirect carries them on.
func (t *tab) dress(paused *fetch.EventRequestPaused, own http.Header) fetch.ContinueRequestParams {
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	extra := t.chromium.settings.identity.HeadersFor(paused.Request.URL)
	if len(extra)+len(own) == 0 {
		return params
	}
	all := http.Header{}
	for name, value := range paused.Request.Headers {
		all.Set(name, fmt.Sprint(value))
	}
	maps.Copy(all, extra)
	for name, values := range own {
		all[http.CanonicalHeaderKey(name)] = values
	}
	for name, values := range all {
		all[name] = []string{strings.Join(values, ", ")}
	}
	params.Headers = headerEntries(all)
	return params
}

func documentToShow(plan *visit.Plan) *visit.Document {
	shown := *plan.Document
	shown.Header = shown.Header.Clone()
	// The body is decoded already, and the jar has the cookies.
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding", "Set-Cookie"} {
		shown.Header.Del(name)
	}
	if plan.Inert {
		shown.Header = http.Header{"Content-Type": shown.Header["Content-Type"], "Content-Security-Policy": {inertPolicy}, "X-Dns-Prefetch-Control": {"off"}}
	}
	return &shown
}

func fulfil(paused *fetch.EventRequestPaused, document *visit.Document) command {
	body := document.Body
	if len(body) == 0 {
		body = []byte("\n") // with none, Chromium asks the server after all
	}
	return command{fetch.FulfillRequest.Method, fetch.FulfillRequestParams{
		RequestID: paused.RequestID, ResponseCode: int64(document.Status), ResponsePhrase: "Served", ResponseHeaders: headerEntries(document.Header), Body: body,
	}}
}

func refuse(paused *fetch.EventRequestPaused) command {
	// Any other reason would replace the document with an error page.
	return command{fetch.FailRequest.Method, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted}}
}

func headerEntries(header http.Header) []*fetch.HeaderEntry {
	var entries []*fetch.HeaderEntry
	for name, values := range header {
		for _, value := range values {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}

// answerChallenge gives the proxy its password, and no one else.
func (t *tab) answerChallenge(s *session, event *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if event.AuthChallenge.Source == "Proxy" {
		user := t.chromium.settings.identity.Proxy.User
		answer.Response, answer.Username = "ProvideCredentials", user.Username()
		answer.Password, _ = user.Password()
	}
	t.tell(s, fetch.ContinueWithAuth.Method, fetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: answer})
}
