package visit

import (
	"cmp"
	"context"
	"iter"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/selectors"
)

// ExtractLinks returns the page's links that pass opts and the crawl's filter. It queues none.
func (v *Visit) ExtractLinks(ctx context.Context, opts extract.Options) ([]*extract.Request, error) {
	v.ChoseLinks = true
	return extract.Links(ctx, unfoldingPage{CurrentPage{v.Page}, func() bool { return true }}, v.listing(opts))
}

// EnqueueLinks follows the page's links that pass opts. opts.Limit counts those that are new to the queue.
func (v *Visit) EnqueueLinks(ctx context.Context, opts extract.Options) error {
	if err := opts.Validate(); err != nil {
		return err
	}
	v.ChoseLinks = v.ChoseLinks || v.choosesLinks(opts)
	s := &selection{visit: v, batch: &Batch{Batch: store.Batch{Limit: opts.Limit}}, onDrop: opts.OnDrop, refused: map[string]bool{}}
	opts = v.listing(opts)
	onDrop := opts.OnDrop
	opts.Limit, s.strategy = 0, opts.Strategy
	// A link that was refused for what its element says may share its address with one that says nothing.
	opts.OnDrop = func(drop extract.Drop) {
		if drop.Reason == extract.ReasonDuplicate && s.refused[drop.Request.UniqueKey] {
			s.follow(ctx, drop.Request)
		} else {
			onDrop(drop)
		}
	}
	for request, err := range extract.All(ctx, unfoldingPage{CurrentPage{v.Page}, s.wantsMore}, opts) {
		if err != nil {
			return err
		}
		s.follow(ctx, request)
	}
	if s.err == nil {
		v.Found = append(v.Found, s.batch)
	}
	return s.err
}

// A selection is one call of EnqueueLinks.
type selection struct {
	visit    *Visit
	batch    *Batch
	strategy filters.Strategy
	onDrop   func(extract.Drop)
	refused  map[string]bool
	// fresh counts the links that are new to the queue, as far as the limit.
	fresh int
	err   error
}

func (s *selection) wantsMore() bool {
	return s.err == nil && (s.batch.Limit == 0 || s.fresh < s.batch.Limit)
}

func (s *selection) follow(ctx context.Context, request *extract.Request) {
	v := s.visit
	reason, err := v.Follow(ctx, s.batch, Link{Request: request, Strategy: s.strategy, selected: true})
	byAddress := reason == scope.Robots || reason == scope.Private || reason == scope.Trap
	s.refused[request.UniqueKey] = reason != "" && !byAddress
	v.ChoseLinks = v.ChoseLinks || s.refused[request.UniqueKey]
	if reason != "" && s.onDrop != nil {
		s.onDrop(extract.Drop{Request: request, Reason: reason})
	}
	if reason == "" && err == nil && s.fresh < s.batch.Limit {
		var known bool
		if known, err = v.IsQueued(ctx, request.UniqueKey); !known {
			s.fresh++
		}
	}
	s.err = cmp.Or(s.err, err)
}

// choosesLinks reports whether opts queue anything other than each of the record's links that is in the crawl's scope.
func (r *Visitor) choosesLinks(opts extract.Options) bool {
	data, _ := plainjson.Marshal(opts.UserData) // the options have been validated
	shapes := opts.Label != "" || string(data) != "null" || opts.Transform != nil || opts.KeepFragments && !r.KeepFragments
	narrows := opts.Limit > 0 || opts.Filter != nil || len(opts.Include)+len(opts.Exclude) > 0
	return shapes || narrows || opts.BaseURL != "" || cmp.Or(opts.Strategy, r.Strategy) != r.Strategy
}

// listing adds the crawl's defaults to opts, and has the record take note of each link and each drop.
func (v *Visit) listing(opts extract.Options) extract.Options {
	opts.Strategy, opts.Filter = cmp.Or(opts.Strategy, v.Options.Strategy), v.withFilter(opts.Filter)
	opts.KeepFragments = opts.KeepFragments || v.KeepFragments
	transform, onDrop := opts.Transform, opts.OnDrop
	if v.listed == nil {
		v.listed = map[string]bool{}
	}
	opts.Transform = func(request *extract.Request) error {
		if !v.listed[request.UniqueKey] {
			v.listed[request.UniqueKey] = true
			v.Record.Links = append(v.Record.Links, request.URL)
		}
		if transform != nil {
			if err := transform(request); err != nil {
				return err
			}
		}
		v.Selected = append(v.Selected, request)
		return nil
	}
	opts.OnDrop = func(drop extract.Drop) {
		v.Drop(drop.Request.URL, drop.Reason)
		if onDrop != nil {
			onDrop(drop)
		}
	}
	return opts
}

type matches = iter.Seq2[selectors.Match, error]

// A CurrentPage is a page that no selection scrolls or clicks.
type CurrentPage struct{ Page *pageload.Page }

func (p CurrentPage) URL() string { return p.Page.URL() }

func (p CurrentPage) Matches(ctx context.Context, selector *selectors.Selector, attribute string) matches {
	return p.Page.Current(ctx, selector, attribute)
}

// An unfoldingPage scrolls and clicks while both the crawl and package extract want more.
type unfoldingPage struct {
	CurrentPage
	wantsMore func() bool
}

func (p unfoldingPage) MatchesWhile(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) matches {
	return p.Page.Matches(ctx, selector, attribute, func() bool { return p.wantsMore() && wantsMore() })
}
