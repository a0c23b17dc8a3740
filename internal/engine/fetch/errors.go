package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

var (
	// ErrTimeout is wrapped by the error of a page that ran out of time.
	ErrTimeout = errors.New("Options.Timeout")
	// ErrTooManyRedirects ends a redirect loop.
	ErrTooManyRedirects = fmt.Errorf("more than %d redirects or reloads: the page loops", MaxRedirects)
	// ErrOtherScheme ends a redirect that leads off the web, as to mailto: or to an app.
	ErrOtherScheme = errors.New("not an http or https URL")
	// ErrNeedsBrowser marks a fault that a browser might not have.
	ErrNeedsBrowser = errors.New("without a browser")
)

// TooLarge returns the error for a document past the size limit.
func TooLarge(limit int64) error {
	return fmt.Errorf("the page is larger than the limit of %d bytes: raise Options.MaxPageSize to read it", limit)
}

// A NetworkError is a fault on the way to or from the server. Another try may work.
type NetworkError struct{ Err error }

func (e *NetworkError) Error() string { return e.Err.Error() }
func (e *NetworkError) Unwrap() error { return e.Err }

// A StatusError is a response of 400 and up.
type StatusError struct {
	StatusCode int
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
}

// NewStatusError reads both forms of Retry-After.
func NewStatusError(status int, header http.Header) *StatusError {
	e := &StatusError{StatusCode: status}
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		e.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(value); err == nil {
		e.RetryAfter = max(0, time.Until(at))
	}
	return e
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
	if e.RetryAfter > 0 {
		text += fmt.Sprintf(", with a Retry-After of %v", e.RetryAfter.Round(time.Second))
	}
	return text
}

// MayPass reports whether err is a network fault, 408, 429 or 5xx, which another try may not meet.
func MayPass(err error) bool {
	if status, is := errors.AsType[*StatusError](err); is {
		code := status.StatusCode
		return code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
	}
	_, is := errors.AsType[*NetworkError](err)
	return is
}

// MayBeOutage reports whether err is what a host gives while it is down or overloaded as a whole.
func MayBeOutage(err error) bool {
	status, is := errors.AsType[*StatusError](err)
	if !is {
		return MayPass(err)
	}
	// 520 to 524 are a CDN's words for 502 to 504.
	code := status.StatusCode
	return IsThrottle(err) || code >= http.StatusBadGateway && code <= http.StatusGatewayTimeout || code >= 520 && code <= 524
}

// IsThrottle reports whether the server has asked for fewer requests, by a 429 or by Retry-After.
func IsThrottle(err error) bool {
	status, is := errors.AsType[*StatusError](err)
	return is && (status.StatusCode == http.StatusTooManyRequests || RetryAfter(err) > 0)
}

// RetryAfter returns how long the server has asked to be left alone, or 0.
func RetryAfter(err error) time.Duration {
	if status, is := errors.AsType[*StatusError](err); is && MayPass(err) {
		return status.RetryAfter
	}
	return 0
}

// A RequestError is a passing fault of a request that a page made to its own site.
type RequestError struct {
	URL string
	// IsData is false for a script or a document.
	IsData bool
	Err    error
}

// Error leaves out the query, which may hold a token.
func (e *RequestError) Error() string {
	address, _, _ := strings.Cut(e.URL, "?")
	return fmt.Sprintf("the request for %s failed (%v)", weburl.Mask(address), e.Err)
}

func (e *RequestError) Unwrap() error { return e.Err }
