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
	// Failed, unless it is nil, gets each Request that has failed for good, once its record is stored.
	// It may be called concurrently.
	Failed func(ctx context.Context, request *extract.Request, err error)
}

func (r Router) route(ctx context.Context, page *Page, timeout time.Duration) (err error) {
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
	if handler := r.Routes[page.Request.Label]; handler != nil {
		return handler(ctx, page)
	}
	if r.Default != nil {
		return r.Default(ctx, page)
	}
	return page.EnqueueLinks(ctx, extract.Options{})
}
