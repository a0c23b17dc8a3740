// Package visit turns one Request into one Record and the Requests that it leads to. All else is a Feature.
//
//	Request ─► Around ─► load, Convert ─► Loaded ─► steps ─► Loaded ─► handler ─► Content ─► Read ─► Done ─► Review ─► Stored
//	   ▲                                                                  │
//	   └────────────────────────────────── Link ──────────────────────────┘
package visit

import (
	"context"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

// A Func does a visit, or the rest of one. Its error is the page's, unless Fatal has marked it.
type Func func(context.Context, *Visit) error

// A Feature is a set of hooks, any of which may be nil. They are called concurrently, and those of an earlier Feature first.
type Feature struct {
	// Transport sees every request of the run, the browser's too. At most one Feature has it.
	Transport egress.Interceptor
	// Start is called before a crawl's first page.
	Start func(context.Context) error
	// Around wraps every visit. It may answer by itself, or call next again.
	Around func(next Func) Func
	// Convert returns what makes pages of the files that a route meets, or nil. The first Feature that has one is used.
	Convert func(label string) fetch.Converter
	// Loaded is called when a response is there, whatever its status, and again after the page's steps.
	Loaded Func
	// Content is called once for a good HTML page, while it is as its record shows it.
	Content Func
	// Read is called last for a good response, also one that is no page.
	Read Func
	// Link returns why a link that is in scope is not to be queued, or "".
	Link func(context.Context, *Visit, Link) extract.Reason
	// Done is called when a queued visit has ended, well or with err. Its own error ends the run.
	Done func(ctx context.Context, v *Visit, err error) error

	// Review is called inside a visit's commit, and sees the notes that Recall has named. It may be called again.
	Recall func(*Visit) []string
	Review func(*Visit, *Notes) error
	// Stored is called once a visit's findings are stored. A feature learns only here, because attempts repeat.
	Stored func(*Visit)

	// Skip returns why a task that has been claimed is no longer worth a visit, or the zero Refusal.
	Skip func(*store.Task) Refusal
	// Drained is called once, when the queue has run dry. It may add more.
	Drained func(context.Context, *Visitor) error
}

// Queued returns an Around that leaves all but the queue's visits alone.
func Queued(around func(ctx context.Context, v *Visit, next Func) error) func(Func) Func {
	return func(next Func) Func {
		return func(ctx context.Context, v *Visit) error {
			if v.Purpose != FromQueue {
				return next(ctx, v)
			}
			return around(ctx, v, next)
		}
	}
}

// State returns the value of type T that a feature keeps with a visit. It lasts through Reset.
func State[T any](v *Visit) *T {
	for _, state := range v.states {
		if own, is := state.(*T); is {
			return own
		}
	}
	own := new(T)
	v.states = append(v.states, own)
	return own
}

// Notes are what features keep in the store, for later pages, other workers and a resume.
type Notes struct {
	store.Memory
	changed map[string][]byte
}

// Set writes a note with the commit.
func (n *Notes) Set(name string, note []byte) { n.changed[name] = note }

// call calls one hook of each feature that has it, up to the first error.
func (v *Visit) call(ctx context.Context, hookOf func(Feature) Func) error {
	for _, feature := range v.Features {
		hook := hookOf(feature)
		if hook == nil {
			continue
		}
		if err := hook(ctx, v); err != nil {
			return err
		}
	}
	return nil
}
