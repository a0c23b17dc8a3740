// Package visit has the types that pass between packages load and browser, and that users don't need.
package visit

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/netip"
	"strings"
)

// MaxRedirects is the limit on a page's redirects, by HTTP or script. It is Chromium's too.
const MaxRedirects = 20

// DefaultMaxPageSize is the default limit on a document's decoded size.
const DefaultMaxPageSize = 64 << 20

// MaxMatches is the limit on what a selector may match on one page.
const MaxMatches = 1_000_000

// LoginHint is the advice for a page with a password field.
const LoginHint = "the page has a login form: sign in with `yoink-browser login URL -o state.json`, then add --storage-state state.json"

// A Plan says how to open one page.
type Plan struct {
	URL     string
	Method  string
	Headers http.Header
	Payload string

	// Document is the answer to the request, if it has been fetched already.
	Document *Document
	// Inert shows Document with its scripts and network blocked.
	Inert bool
	// KeepBody keeps the body of a response that is not HTML.
	KeepBody bool
	// MaxSize limits the document's decoded size.
	MaxSize int64

	// Shell names the app that Document starts, so that the tab can be used for its other routes.
	Shell string
	// Move goes to the route in a tab that has Shell loaded. If none is free, the page is loaded in full.
	Move bool
	// ByClick moves by a click on a link, and not through the history.
	ByClick bool
	// Skip has the keys of timers and requests that need not be waited for. The timers are run early, once all else is done.
	Skip []string
	// Learn asks for Report.Useful and Report.Fruitless.
	Learn bool

	Guard Guard
	// Report is filled in by the browser.
	Report Report
}

// A Guard judges addresses before they are requested. An error stops the request. Any func may be nil.
type Guard struct {
	Redirect func(url string) error
	Frame    func(url string) error
	// Dial judges the address that plain HTTP is about to connect to, or that the browser has got a page from.
	Dial func(netip.Addr) error
	// Sending is called just before the page's first request is sent, and may hold it up.
	Sending func()
}

// Terms are a crawl's conditions for loading one page.
type Terms struct {
	Guard
	// Slot is the page's share of the crawl's concurrency, which it gives up while it waits for a sample.
	// Without one, the page is never guessed.
	Slot Slot
	// Turn is the page's place in the order in which the crawl took its pages up.
	Turn int
}

// Urgency says how badly a crawl needs the pages that are held for a sample.
type Urgency int

const (
	// Starving means that no page is queued, though some are still loading.
	Starving Urgency = iota
	// Idle means that every page in hand is held.
	Idle
)

// A Slot is held when a load starts. Releasing or acquiring it twice does nothing.
type Slot interface {
	Release()
	Acquire(context.Context) error
}

// A Document is a response.
type Document struct {
	Status int
	Header http.Header
	Body   []byte
	// Private is set if plain HTTP got it from a loopback or private address.
	Private bool
}

// A Report says how a page was opened.
type Report struct {
	// Document is the final response. It has a body only with Plan.KeepBody.
	Document
	// IsPage is false for a response that is not HTML, or that has no content.
	IsPage bool
	// Navigated is set if a script or a refresh replaced the first document.
	Navigated bool
	// Incomplete is set if the wait gave up on something that could have drawn links.
	Incomplete bool

	// Useful has the keys of work that came before the page's last change, and Fruitless of the rest.
	Useful    []string `json:"useful"`
	Fruitless []string `json:"fruitless"`
	// Misjudged has the keys in Plan.Skip of timers that, run early, came before a change.
	Misjudged []string

	// MoveFailed is set if the page was loaded in full after a move had come to nothing.
	MoveFailed bool
	// Moved is set if the page was reached inside a loaded app. The fields below are its evidence.
	Moved    bool
	Threw    bool
	Redrew   bool `json:"redrew"`
	Retitled bool `json:"retitled"`
	// Survivors names the places of the links that stayed from the route before.
	Survivors []string `json:"survivors"`
}

// IsPage reports whether a response is a page to render. One with no type is, since a browser would sniff it.
func IsPage(status int, header http.Header) bool {
	disposition, _, _ := strings.Cut(header.Get("Content-Disposition"), ";")
	if status == http.StatusNoContent || status == http.StatusResetContent || strings.EqualFold(strings.TrimSpace(disposition), "attachment") {
		return false
	}
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return mediaType == "" || mediaType == "text/html" || mediaType == "application/xhtml+xml"
}

// IsRedirect reports whether a response sends the client on.
func IsRedirect(status int, header http.Header) bool {
	return header.Get("Location") != "" && (status >= 301 && status <= 303 || status == 307 || status == 308)
}

var (
	// ErrBrowserLost means that the browser died or froze. The page is not to blame.
	ErrBrowserLost = errors.New("the browser was lost")
	// ErrTooManyRedirects ends a redirect loop.
	ErrTooManyRedirects = fmt.Errorf("more than %d redirects or reloads: the page loops", MaxRedirects)
	// ErrTooManyMatches refuses a page past MaxMatches.
	ErrTooManyMatches = fmt.Errorf("the selector matches more than the limit of %d elements: narrow it with --selector", MaxMatches)
)

// TooLarge returns the error for a document past the size limit.
func TooLarge(limit int64) error {
	return fmt.Errorf("the page is larger than the limit of %d bytes: raise --max-page-size to read it", limit)
}

// A NetworkError is a fault on the way to or from the server. Another try may work.
type NetworkError struct{ Err error }

func (e *NetworkError) Error() string { return e.Err.Error() }
func (e *NetworkError) Unwrap() error { return e.Err }

// A StartError means that no browser can be had, so that no page that needs one will work.
type StartError struct{ Err error }

func (e *StartError) Error() string { return e.Err.Error() }
func (e *StartError) Unwrap() error { return e.Err }
