package dom

import (
	"context"
	"errors"
	"fmt"
)

// ErrNeedsBrowser means that the engines here might not give a browser's answer.
var ErrNeedsBrowser = errors.New("only a browser can answer this")

// NeedsBrowser returns an error that wraps ErrNeedsBrowser and gives the reason.
func NeedsBrowser(reason string) error { return fmt.Errorf("%w: %s", ErrNeedsBrowser, reason) }

type stop struct{ err error }

// Stop ends a search from any depth, as encoding/json ends an encoding. Catch returns err.
func Stop(err error) { panic(stop{err}) }

// Catch runs search, and returns the error with which it stopped. A library's panic becomes an error too.
func Catch(search func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			err = cause.err
		default:
			err = fmt.Errorf("the search failed: %v", cause)
		}
	}()
	search()
	return nil
}

// A Watch stops a search when its context ends.
type Watch struct {
	ctx   context.Context
	ticks uint
}

// NewWatch returns a Watch on ctx.
func NewWatch(ctx context.Context) *Watch { return &Watch{ctx: ctx} }

// Tick counts one unit of work, and looks at the context now and then.
func (w *Watch) Tick() {
	if w.ticks++; w.ticks%256 == 0 && w.ctx.Err() != nil {
		Stop(w.ctx.Err())
	}
}
