package extract

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Request is a link, ready to be fetched. Those that this package returns have non-nil Headers.
type Request struct {
	// URL is fetched as written.
	URL string
	// UniqueKey is the same for Requests that count as one. See [Key].
	UniqueKey string
	Method    string
	Headers   http.Header
	Payload   string
	// Label picks the handler in a crawl.
	Label string
	// UserData is any JSON, kept exactly.
	UserData json.RawMessage
	// Text is the element's text, with white space collapsed.
	Text string
	// Rel is the element's rel attribute.
	Rel string
	// Cues is selectors.Match's, by which a crawl tells a link that acts. It is not in the JSON form.
	Cues string
	// Source is the page that had the link, or a saved page's base URL.
	Source string
}

// NewRequest returns a GET Request, with its key, for an absolute http or https URL.
func NewRequest(url string) (*Request, error) {
	href, err := absoluteHTTP(url)
	if err != nil {
		return nil, err
	}
	return &Request{URL: href, UniqueKey: urlKey(href, false), Method: http.MethodGet, Headers: http.Header{}}, nil
}

// Clone returns a copy that shares nothing with r.
func (r *Request) Clone() *Request {
	clone := *r
	if clone.Headers = r.Headers.Clone(); clone.Headers == nil {
		clone.Headers = http.Header{}
	}
	clone.UserData = bytes.Clone(r.UserData)
	return &clone
}

func absoluteHTTP(url string) (href string, err error) {
	if href, err = weburl.Resolve("", url); err == nil && !weburl.IsHTTP(href) {
		return "", fmt.Errorf("%q must start with http:// or https://", weburl.Mask(url))
	}
	return href, err
}
