package crawl

import (
	"context"
	"fmt"

	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/visit"
)

// newVisitor returns the visitor that Run, Ask, Visit and a Scraper share, so that robots.txt is read once and the rate holds for all.
func (c *Crawler) newVisitor(features []visit.Feature) *visit.Visitor {
	o := c.options
	rules := scope.Options{
		Start: c.settings.Start, Filter: o.Filter, LoggedIn: c.settings.LoggedIn, AllowActions: c.allowedActions,
		IgnoreRobots: o.IgnoreRobots, Logger: o.Logger,
	}
	return visit.New(visit.Options{
		Loader: c.loader, Scope: scope.New(rules, c.loader), Queue: c.queue, Features: features, SpecOf: c.specs.visitOf,
		Handle: c.calling(o.Router.route), Finish: c.calling(o.Router.Finish), Failed: o.Router.Failed,
		Strategy: o.Strategy, Filter: o.Filter, KeepFragments: o.KeepFragments, SaveHTML: o.SaveHTML, Explain: o.Explain,
		MaxDepth: o.MaxDepth, Retries: *o.Retries, Logger: o.Logger,
	})
}

// calling returns the Func that gives a handler its Page, and its time.
func (c *Crawler) calling(handler Handler) visit.Func {
	if handler == nil {
		return nil
	}
	timeout := c.options.HandlerTimeout
	return func(ctx context.Context, v *visit.Visit) (err error) {
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w (%v)", ErrHandlerTimeout, timeout))
		defer cancel()
		defer func() {
			if err != nil && ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			if value := recover(); value != nil {
				err = fmt.Errorf("the handler panicked: %v", value)
			}
		}()
		content := c.specs.contentOf(v.Request.Label)
		return handler(ctx, &Page{Request: v.Request.Clone(), Depth: v.Depth, visit: v, loaded: v.Page, content: content, handling: ctx})
	}
}
