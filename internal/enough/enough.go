// Package enough lets the reader of a page say that it wants no more links drawn, without cancelling the page.
// The page still yields what it has, but does not scroll or click for more.
package enough

import (
	"context"
	"sync/atomic"
)

type key struct{}

type signal struct {
	stopped atomic.Bool
	outer   *signal
}

// With returns a context for which Reached is true once stop has been called. Stop does not cancel it.
func With(ctx context.Context) (_ context.Context, stop func()) {
	s := new(signal)
	s.outer, _ = ctx.Value(key{}).(*signal)
	return context.WithValue(ctx, key{}, s), func() { s.stopped.Store(true) }
}

// Reached reports whether any With that ctx derives from was stopped.
func Reached(ctx context.Context) bool {
	for s, _ := ctx.Value(key{}).(*signal); s != nil; s = s.outer {
		if s.stopped.Load() {
			return true
		}
	}
	return false
}
