package tab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"
)

const (
	// These bound what one page's responses may take.
	mostResponses     = 1000
	mostResponseBytes = 64 << 20
)

// ErrTooManyResponses is the error of the first response past a page's limits. Later ones are left out.
var ErrTooManyResponses = fmt.Errorf("a page keeps up to %d responses, of %d MiB in all", mostResponses, mostResponseBytes>>20)

// A Response is the answer to a data request that the page made.
type Response struct {
	URL  string
	Body []byte
	// Err says why there is no body.
	Err error
}

// A recorder keeps the responses that a navigation's reader wants. It is guarded by the tab's mutex.
type recorder struct {
	all   []*recording
	open  map[network.RequestID]*recording
	bytes int
}

type recording struct {
	Response
	// succeeded is set by a status of 2xx, arrived once the browser has the whole body, and done is closed when nothing more will come.
	succeeded, arrived bool
	done               chan struct{}
}

// MakeRoomForResponses has the browser hold bodies until they are read.
func (t *Tab) MakeRoomForResponses(ctx context.Context) error {
	room := new(int64(2 * mostResponseBytes))
	return send(ctx, t.root, network.Enable, network.EnableParams{MaxTotalBufferSize: room, MaxResourceBufferSize: room, MaxPostDataSize: new(int64(1))})
}

// trackResponses reads each wanted body as soon as it is whole, since the browser drops it with its document.
func (nav *Navigation) trackResponses(s *session, event any) {
	r, wants := &nav.recorder, nav.destination.WantsResponse
	if wants == nil {
		return
	}
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		isData := event.Type == network.ResourceTypeXHR || event.Type == network.ResourceTypeFetch
		// Before the first document, a request is the last page's.
		if isData && nav.documents > 0 && r.open[event.RequestID] == nil && wants(event.Request.URL) {
			r.begin(event.RequestID, event.Request.URL)
		}
	case *network.EventResponseReceived:
		if one := r.open[event.RequestID]; one != nil {
			if one.succeeded = event.Response.Status < http.StatusMultipleChoices && event.Response.Status != http.StatusNoContent; !one.succeeded {
				r.drop(event.RequestID)
			}
		}
	case *network.EventLoadingFailed:
		r.drop(event.RequestID)
	case *network.EventLoadingFinished:
		if one := r.open[event.RequestID]; one != nil {
			delete(r.open, event.RequestID)
			one.arrived = true
			go nav.readBody(s, event.RequestID, one)
		}
	}
}

func (r *recorder) begin(id network.RequestID, url string) {
	one := &recording{Response: Response{URL: url}, done: make(chan struct{})}
	switch {
	case len(r.all) > mostResponses:
		return
	case len(r.all) == mostResponses:
		one.Err, one.succeeded = ErrTooManyResponses, true
		close(one.done)
	case r.open == nil:
		r.open = map[network.RequestID]*recording{id: one}
	default:
		r.open[id] = one
	}
	r.all = append(r.all, one)
}

func (r *recorder) drop(id network.RequestID) {
	if one := r.open[id]; one != nil {
		one.succeeded = false
		delete(r.open, id)
		close(one.done)
	}
}

func (nav *Navigation) readBody(s *session, id network.RequestID, one *recording) {
	defer close(one.done)
	result, err := call(nav.life, s, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	if nav.recorder.bytes += len(result.Body); nav.recorder.bytes > mostResponseBytes {
		result.Body, err = nil, ErrTooManyResponses
	}
	one.Body, one.Err = result.Body, err
}

// Responses returns the wanted responses that succeeded, in the order of their requests. It waits that long for open ones,
// and until ctx ends for the browser to hand over those that it has, which takes a busy machine a while.
func (nav *Navigation) Responses(ctx context.Context, wait time.Duration) (responses []Response) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	nav.tab.mu.Lock()
	all := slices.Clone(nav.recorder.all)
	nav.tab.mu.Unlock()
	for _, one := range all {
		select {
		case <-one.done:
		case <-waiting.Done():
		}
		nav.tab.mu.Lock()
		hasArrived := one.arrived
		nav.tab.mu.Unlock()
		if hasArrived {
			select {
			case <-one.done:
			case <-ctx.Done():
			}
		}
		select {
		case <-one.done:
			if one.succeeded {
				responses = append(responses, one.Response)
			}
		default:
			responses = append(responses, Response{URL: one.URL, Err: errors.New("it did not end")})
		}
	}
	return responses
}

// WasRefusedData reports whether the page's own site has answered one of its data requests with a 401.
func (nav *Navigation) WasRefusedData() bool {
	nav.tab.mu.Lock()
	defer nav.tab.mu.Unlock()
	return nav.refusedData
}
