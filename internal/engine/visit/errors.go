package visit

import (
	"context"
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/web/proxy"
)

// ErrNoRetry is wrapped by an error that another attempt would meet again.
var ErrNoRetry = errors.New("not tried again")

// A readingError is that of a handler, a step or a field, and says nothing of the page's host.
type readingError struct{ error }

func (e *readingError) Unwrap() error { return e.error }

// Reading marks err as a fault in reading the page. It costs one attempt.
func Reading(err error) error { return &readingError{err} }

type lastingError struct{ error }

func (e lastingError) Unwrap() []error { return []error{e.error, ErrNoRetry} }

// Lasting is Reading for a fault that another attempt would meet again.
func Lasting(err error) error { return Reading(lastingError{err}) }

// An outageError is a network fault, as far as retries go, that shows only once a page is read.
type outageError struct {
	error
	witness string
}

func (e *outageError) Unwrap() error { return &fetch.NetworkError{Err: e.error} }

// Outage marks err as a sign that the page's host is down, though it answers. witness, unless it is "", is a page to watch.
func Outage(err error, witness string) error { return &outageError{err, witness} }

type fatalError struct{ error }

func (e *fatalError) Unwrap() error { return e.error }

// Fatal marks err as one after which no other page would fare better. It ends the run, and the work stays queued.
func Fatal(err error) error { return &fatalError{err} }

func endsRun(err error) bool {
	_, noBrowser := errors.AsType[*process.StartError](err)
	_, isFatal := errors.AsType[*fatalError](err)
	_, noProxy := errors.AsType[*proxy.RefusedError](err)
	return noBrowser || noProxy || isFatal
}

func isRetriable(err error) bool {
	_, inReading := errors.AsType[*readingError](err)
	return (inReading || fetch.MayPass(err)) && !errors.Is(err, ErrNoRetry)
}

// WithRetries calls try until it wants no more, up to retries more times, and returns its last error.
func WithRetries(ctx context.Context, retries int, try func() (again bool, err error)) error {
	for done := 0; ; done++ {
		again, err := try()
		if !again || done == retries || process.Pause(ctx, schedule.Backoff(done)) != nil {
			return err
		}
	}
}
