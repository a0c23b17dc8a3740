package crawl

import (
	"errors"
	"fmt"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/feature/manners"
)

// A page's error, which Router.Failed gets, can be told apart with errors.Is and errors.As.
var (
	// ErrTimeout is wrapped by the error of a page that was not ready in time. It is browser.ErrTimeout.
	ErrTimeout = fetch.ErrTimeout
	// ErrHandlerTimeout is wrapped by the error of a page whose handler ran out of time.
	ErrHandlerTimeout = errors.New("the handler did not return within Options.HandlerTimeout")
	// ErrRobots is the error of a start URL that robots.txt forbids.
	ErrRobots = manners.ErrRobots
	// ErrNoRetry, wrapped in a handler's error, fails the page at once: fmt.Errorf("no price: %w", crawl.ErrNoRetry).
	ErrNoRetry = visit.ErrNoRetry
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

// ErrOptions is wrapped by the errors that a change of options would mend.
var ErrOptions = errors.New("bad options")

// An OptionError is ErrOptions, with the option to change.
type OptionError struct {
	// Option is a field's name, such as "MaxDepth", or a key of Options.Job. It is "" if no one option is at fault.
	Option string
	Err    error
}

func (e *OptionError) Error() string        { return e.Err.Error() }
func (e *OptionError) Is(target error) bool { return target == ErrOptions }
func (e *OptionError) Unwrap() error        { return e.Err }

// badOption returns the error whose message is the option's name, and then the rest.
func badOption(option, rest string, args ...any) error {
	return &OptionError{Option: option, Err: fmt.Errorf("Options."+option+rest, args...)}
}

func badOptions(format string, args ...any) error {
	return &OptionError{Err: fmt.Errorf(format, args...)}
}
