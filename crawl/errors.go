package crawl

import (
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
)

// A page's error, which Router.Failed gets, can be told apart with errors.Is and errors.As.
var (
	// ErrTimeout is wrapped by the error of a page that was not ready in time. It is browser.ErrTimeout.
	ErrTimeout = fetch.ErrTimeout
	// ErrHandlerTimeout is wrapped by the error of a page whose handler ran out of time.
	ErrHandlerTimeout = errors.New("the handler did not return within Options.HandlerTimeout")
	// ErrRobots is the error of a start URL that robots.txt forbids.
	ErrRobots = errors.New("robots.txt forbids this page: Options.IgnoreRobots goes there all the same")
	// ErrNoRetry, wrapped in a handler's error, fails the page at once: fmt.Errorf("no price: %w", crawl.ErrNoRetry).
	ErrNoRetry = errors.New("not tried again")
)

// Run returns these, wrapped, when it leaves pages queued against its will.
var (
	// ErrGaveUp means that a host stayed down for longer than Options.MaxWait. The other hosts have been crawled.
	ErrGaveUp = pipeline.ErrGaveUp
	// ErrLoginLost means that pages have begun to ask for a login, in a crawl that was given one.
	ErrLoginLost = pipeline.ErrLoginLost
)

// A StatusError is a response of 400 and up. It has the fields StatusCode, an int, and RetryAfter, a time.Duration.
type StatusError = fetch.StatusError

// A RedirectError is a redirect that was out of scope. It has the fields URL, and Reason, an extract.Reason.
type RedirectError = scope.RedirectError

// A handlerError is a handler's error or panic.
type handlerError struct{ error }

func (e *handlerError) Unwrap() error { return e.error }

func isRetriable(err error) bool {
	_, isHandler := errors.AsType[*handlerError](err)
	return (isHandler || fetch.MayPass(err)) && !errors.Is(err, ErrNoRetry)
}
