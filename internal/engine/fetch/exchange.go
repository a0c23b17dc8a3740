// Package fetch gets responses over plain HTTP. Its Request, Exchange and errors describe the browser's fetches too.
package fetch

import (
	"context"
	"mime"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/weburl"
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
	// Source is the page that led here, or empty if the user named the URL.
	Source   string
	Referrer Referrer
	// MaxSize limits the decoded size of a document.
	MaxSize int64
	Guard   Guard
	// Converter may be nil.
	Converter Converter
}

// IsGet reports whether the request can be sent again without harm.
func (r Request) IsGet() bool { return r.Method == "" || r.Method == http.MethodGet }

// CheckHop returns an error if the request may not go from one address on to a private one. It may always come back to where it began.
func (r Request) CheckHop(ctx context.Context, dialer *egress.Dialer, from, to string) error {
	if weburl.Origin(to) == weburl.Origin(r.URL) {
		from = r.Source
	}
	if r.Guard.Trusted {
		from = ""
	}
	return dialer.Check(ctx, from, to)
}

// IsConfined reports whether the request, and the page that it brings, must keep to public addresses.
func (r Request) IsConfined(ctx context.Context, dialer *egress.Dialer) bool {
	return dialer.Confines(ctx, r.URL) && (!r.Guard.Trusted || dialer.Untrusted)
}

// A Guard judges addresses before they are requested. An error stops the request. Any func may be nil.
type Guard struct {
	Redirect func(url string) error
	// Trusted lets public pages lead to private addresses, as when an intranet's login goes through a public provider.
	Trusted bool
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
	// Converted is set if Body is what a Converter has made of the response.
	Converted *Conversion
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
