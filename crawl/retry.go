package crawl

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/visit"
)

const (
	firstBackoff, longestBackoff = 500 * time.Millisecond, time.Minute
	// longestRetryAfter is the longest that a server can ask a crawl to wait. Past it, the page fails.
	longestRetryAfter = 15 * time.Minute
)

// A statusError is a response of 400 and up.
type statusError struct {
	status     int
	retryAfter time.Duration
}

func newStatusError(status int, header http.Header) *statusError {
	e := &statusError{status: status}
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		e.retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(value); err == nil {
		e.retryAfter = max(0, time.Until(at))
	}
	return e
}

func (e *statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.status, http.StatusText(e.status)))
	if e.retryAfter > longestRetryAfter {
		text += fmt.Sprintf(", with a Retry-After of %v, past the limit of %v", e.retryAfter.Round(time.Second), longestRetryAfter)
	}
	return text
}

func (e *statusError) mayPass() bool {
	return e.status == http.StatusRequestTimeout || e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError
}

// A handlerError is a handler's error or panic.
type handlerError struct{ error }

func (e *handlerError) Unwrap() error { return e.error }

// retryDelay returns how long to wait before another attempt, or 0 if one would not help, and how long the whole host has asked for.
func retryDelay(err error, attempts int) (after, pause time.Duration) {
	backoff := min(firstBackoff<<min(attempts, 16), longestBackoff)
	backoff += rand.N(backoff / 4)
	if status, is := errors.AsType[*statusError](err); is {
		if !status.mayPass() || status.retryAfter > longestRetryAfter {
			return 0, 0
		}
		return max(backoff, status.retryAfter), status.retryAfter
	}
	_, isNetwork := errors.AsType[*visit.NetworkError](err)
	_, isHandler := errors.AsType[*handlerError](err)
	if isNetwork || isHandler {
		return backoff, 0
	}
	return 0, 0
}
