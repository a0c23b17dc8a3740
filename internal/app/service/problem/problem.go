// Package problem has the errors that the service's callers get.
package problem

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// An Error has the status and the code that go with its message.
type Error struct {
	Status        int
	Code, Message string
}

func (e *Error) Error() string { return e.Message }

// New returns an Error.
func New(status int, code, format string, args ...any) error {
	return &Error{status, code, fmt.Sprintf(format, args...)}
}

// BadRequest is for what the caller can mend.
func BadRequest(format string, args ...any) error {
	return New(http.StatusBadRequest, "BAD_REQUEST", format, args...)
}

// Private is for an address that the guard refuses.
func Private(cause error) error {
	return New(http.StatusForbidden, "PRIVATE_ADDRESS", "%s", Reword(cause.Error())+allowPrivate)
}

const allowPrivate = ": the service goes there only if it is started with --allow-private"

// Busy is for a request past the service's load.
func Busy(what string) error {
	return New(http.StatusTooManyRequests, "BUSY", "too many %s are waiting: try again shortly", what)
}

// Of returns any error as an Error. One that is not the caller's doing has the status 500.
func Of(err error) *Error {
	if known, is := errors.AsType[*Error](err); is {
		return known
	}
	if usage.Is(err) {
		return &Error{http.StatusBadRequest, "BAD_REQUEST", Reword(err.Error())}
	}
	return &Error{http.StatusInternalServerError, "INTERNAL_ERROR", Reword(err.Error())}
}

// callersWords names the request's options in place of the library's, and hides the guard's proxy.
var callersWords = strings.NewReplacer(
	"Options.Timeout", "timeout", "Options.Content", "includeTags", "Options.Without", "excludeTags", "Identity.Insecure", "skipTlsVerification",
	"Options.Each", "each", "Options.Paginate", "paginate",
	"Options.Scroll", "scroll", "Options.Click", "click", "Options.Explore", "explore", "Options.WaitFor", "wait_for", "Options.Render", "render",
	": Options.IgnoreRobots goes there all the same", "", ": Options.IgnoreRobots goes on all the same", "", ": the pages stay queued for Options.Resume", "",
	": raise Options.MaxPageSize to read it", "", "Options.MaxWait", "the service's limit",
	": sign in with browser.Login, then give its file as Identity.StorageState", "", "Identity.Headers", "headers",
	"the proxy's rules forbid", "it leads to the private address", "net::ERR_SOCKS_CONNECTION_FAILED", "the address is private or does not answer",
)

var socksFailure = regexp.MustCompile(`socks connect tcp \S+->(\S+): unknown error `)

// Reword turns one of the library's messages into one for a caller.
func Reword(message string) string {
	return weburl.Mask(flagnames.Translate(callersWords.Replace(socksFailure.ReplaceAllString(message, "connecting to $1: "))))
}
