package crawl

import (
	"context"
	"fmt"

	"github.com/yoink-browser/yoink/extract"
)

// A Handler reads a page. What it enqueues and saves takes effect only if it returns nil, and an error or
// a panic costs the page one attempt. It is not called for a status of 400 and up, or for a response that
// is not HTML. It may be called concurrently, and again for the same page if a shortcut proves wrong.
type Handler func(ctx context.Context, page *Page) error

// A Router picks a page's handler by its Request's label.
type Router struct {
	Routes map[string]Handler
	// Default gets the pages whose labels have no route. If it is nil, their links are all enqueued.
	Default Handler
}

func (r Router) route(ctx context.Context, page *Page) (err error) {
	defer func() {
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
