// Package fetch gets responses over plain HTTP. Its Request, Exchange and errors describe the browser's fetches too.
package fetch

import (
	"mime"
	"net/http"
	"strings"
)

const (
	// MaxRedirects is the limit on a page's redirects, by HTTP or script. It is Chromium's too.
	MaxRedirects = 20
	// DefaultMaxSize is the default limit on a document's decoded size.
	DefaultMaxSize = 64 << 20
)

// A Request asks for one document or file.
type Request struct {
	URL, Method string
	Headers     http.Header
	Payload     string
	// MaxSize limits the decoded size of a document.
	MaxSize int64
	Guard   Guard
}

// IsGet reports whether the request can be sent again without harm.
func (r Request) IsGet() bool { return r.Method == "" || r.Method == http.MethodGet }

// A Guard judges addresses before they are requested. An error stops the request. Any func may be nil.
type Guard struct {
	Redirect, Frame func(url string) error
	// PublicOnly refuses a connection to a private address.
	PublicOnly bool
	// Pace holds the first request until its host's turn.
	Pace func()
}

// An Exchange is the response that a Request ended in.
type Exchange struct {
	// URL is the address of the last hop.
	URL    string
	Status int
	Header http.Header
	// Body is decoded. It is nil for a response that was not downloaded.
	Body []byte
	// Cut is why Body has only the start of the response.
	Cut error
	// Private is set if plain HTTP got the response from a loopback or private address.
	Private bool
}

// IsPage reports whether the response is a page to render. One with no type is, since a browser would sniff it.
func (e *Exchange) IsPage() bool {
	disposition, _, _ := strings.Cut(e.Header.Get("Content-Disposition"), ";")
	if e.Status == http.StatusNoContent || e.Status == http.StatusResetContent || strings.EqualFold(strings.TrimSpace(disposition), "attachment") {
		return false
	}
	mediaType, _, _ := mime.ParseMediaType(e.Header.Get("Content-Type"))
	return mediaType == "" || mediaType == "text/html" || mediaType == "application/xhtml+xml"
}

// IsRedirect reports whether the response sends the client on.
func (e *Exchange) IsRedirect() bool {
	return e.Header.Get("Location") != "" && (e.Status >= 301 && e.Status <= 303 || e.Status == 307 || e.Status == 308)
}

// MayBeWall reports whether a browser might get past the response. With Retry-After, a 503 is a plea to wait.
func (e *Exchange) MayBeWall() bool {
	return e.Status == http.StatusForbidden || e.Status == http.StatusServiceUnavailable && e.Header.Get("Retry-After") == ""
}
