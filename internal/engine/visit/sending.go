package visit

import (
	"context"
	"errors"
	"sync"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

var errDiedSending = errors.New("an earlier run ended before this page was stored")

// A sendingMark says in the store that a page's steps are about to send something, so that a kill can't make them do so twice.
type sendingMark struct {
	queue store.Queue
	task  *store.Task

	mu      sync.Mutex
	isSet   bool
	isEnded bool
	err     error
}

// markSending has the visit mark its task before its steps send anything. One that finds a mark fails with no request.
func (v *Visit) markSending(ctx context.Context, task *store.Task) *sendingMark {
	mark, marked := &sendingMark{queue: v.Queue, task: task}, v.Entry
	if v.IsSending {
		v.last = func(_ context.Context, v *Visit) error { return v.neverAgain(errDiedSending) }
	}
	marked.IsSending = true
	v.Load.BeforeSending = func() error { return mark.set(ctx, marked) }
	return mark
}

func (m *sendingMark) set(ctx context.Context, marked Entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isSet || m.isEnded {
		return m.err
	}
	entry, err := marked.Encode()
	if err == nil {
		err = m.queue.Amend(ctx, m.task, entry.Request)
	}
	m.isSet, m.err = true, err
	return err
}

// end takes back a mark after which nothing was sent. It returns a fault of the store's.
func (m *sendingMark) end(ctx context.Context, hasSent bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.isEnded = true
	if m.isSet && m.err == nil && !hasSent {
		m.err = m.queue.Amend(context.WithoutCancel(ctx), m.task, m.task.Request)
	}
	if ctx.Err() != nil || errors.Is(m.err, store.ErrStale) {
		return nil
	}
	return m.err
}

// unmarked returns the entry by which the page can be done again, if the user asks for that.
func (e Entry) unmarked(stored store.Entry) (store.Entry, error) {
	if !e.IsSending {
		return stored, nil
	}
	e.IsSending = false
	return e.Encode()
}
