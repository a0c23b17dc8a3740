package crawl

import (
	"context"
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/extract"
)

// A Handler reads a page. What it enqueues and saves takes effect only if it returns nil, and an error or
// a panic costs the page one attempt, or with ErrNoRetry all.
// It is not called for a status of 400 and up, or for a response that
// is not HTML. It may be called concurrently, and again for the same page if a shortcut proves wrong.
type Handler func(ctx context.Context, page *Page) error

// A Router picks a page's handler by its Request's label.
type Router struct {
	Routes map[string]Handler
	// Default gets the pages whose labels have no route. If it is nil, their links are all enqueued.
	Default Handler
	// Specs says by label how to prepare a page, and what to read from it. DefaultSpec is for labels in neither map.
	Specs       map[string]Spec
	DefaultSpec Spec
	// Finish, unless it is nil, is called last for each response that was read, also for one that no Handler gets.
	// What it saves stays in the record of a status of 400 and up. It is not called for a download.
	Finish Handler
	// Failed, unless it is nil, gets each Request that has failed for good, once its record is stored.
	// It may be called concurrently.
	Failed func(ctx context.Context, request *extract.Request, err error)
}

func (r Router) route(ctx context.Context, page *Page, timeout time.Duration) error {
	handler := r.Routes[page.Request.Label]
	if handler == nil {
		handler = r.Default
	}
	if handler == nil {
		handler = func(ctx context.Context, page *Page) error { return page.EnqueueLinks(ctx, extract.Options{}) }
	}
	return handler.call(ctx, page, timeout)
}

func (h Handler) call(ctx context.Context, page *Page, timeout time.Duration) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w (%v)", ErrHandlerTimeout, timeout))
	defer cancel()
	page.handling = ctx
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if value := recover(); value != nil {
			err = fmt.Errorf("the handler panicked: %v", value)
		}
	}()
	return h(ctx, page)
}

// finish calls Router.Finish on a page whose reading has ended with err, and returns the page's error.
func (s *step) finish(ctx context.Context, page *Page, err error) error {
	finish, out := s.options.Router.Finish, page.out
	if _, isStatus := err.(*StatusError); finish == nil || err != nil && !isStatus { //nolint:errorlint // a wrapped one is a handler's
		return err
	}
	finishErr := finish.call(ctx, page, s.options.HandlerTimeout)
	switch {
	case err == nil && finishErr != nil:
		return &handlerError{finishErr}
	// The status says more than a fault in reading its page would.
	case err != nil && finishErr == nil:
		out.failureData = out.record.Data
	}
	return err
}
