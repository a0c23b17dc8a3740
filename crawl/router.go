package crawl

import (
	"context"
	"reflect"

	"github.com/yoink-browser/yoink/extract"
)

// A Handler reads a page. What it enqueues and saves takes effect only if it returns nil, and an error or
// a panic costs the page one attempt, or with ErrNoRetry all.
// It is not called for a status of 400 and up, or for a response that
// is not HTML. It may be called concurrently, and again for the same page if a shortcut proves wrong.
type Handler func(ctx context.Context, page *Page) error

// A Router picks a page's handler by its Request's label.
type Router struct {
	// Name, unless it is "", says whose handlers these are. Join then refuses a crawl that was begun with other handlers.
	Name   string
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

func (r Router) route(ctx context.Context, page *Page) error {
	handler := r.Routes[page.Request.Label]
	if handler == nil {
		handler = r.Default
	}
	if handler == nil {
		return page.EnqueueLinks(ctx, extract.Options{})
	}
	return handler(ctx, page)
}

func (r Router) hasHandlers() bool {
	return r.Default != nil || r.Finish != nil || len(r.Routes)+len(r.Specs) > 0 || !reflect.ValueOf(r.DefaultSpec).IsZero()
}
