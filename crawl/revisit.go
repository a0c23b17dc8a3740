package crawl

import (
	"context"
	"slices"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A revisitingQueue adds the earlier pages that no link has led to, once it has run dry. So a page that is
// still linked gets its depth, label and source from today's links.
type revisitingQueue struct {
	store.Queue
	crawler *Crawler
	step    *step
	added   bool
}

func (c *Crawler) revisiting(s *step) store.Queue {
	if c.earlier == nil {
		return c.queue
	}
	return &revisitingQueue{Queue: c.queue, crawler: c, step: s}
}

func (q *revisitingQueue) Claim(ctx context.Context, demand store.Demand) (store.Supply, error) {
	supply, err := q.Queue.Claim(ctx, demand)
	if err != nil || !supply.Drained || q.added {
		return supply, err
	}
	q.added = true
	if err := q.addUnlinked(ctx); err != nil {
		return supply, err
	}
	next, err := q.Queue.Claim(ctx, demand)
	next.Hosts = append(next.Hosts, supply.Hosts...)
	return next, err
}

func (q *revisitingQueue) addUnlinked(ctx context.Context) error {
	homes, err := q.homes()
	if err != nil {
		return err
	}
	var entries []store.Entry
	var depths []int
	for key, err := range q.step.earlier.records.Keys() {
		if err != nil {
			return err
		}
		before, request, err := q.unlinked(ctx, key, homes)
		if err != nil {
			return err
		} else if request == nil {
			continue
		}
		entry, err := queued{Request: request, Strategy: q.step.options.Strategy}.entry()
		if err != nil {
			return err
		}
		if entries, depths = append(entries, entry), append(depths, max(1, before.Depth)); len(entries) == redoBatch {
			if err := q.crawler.adder.Add(ctx, entries, depths); err != nil {
				return err
			}
			entries, depths = nil, nil
		}
	}
	return q.crawler.adder.Add(ctx, entries, depths)
}

// unlinked returns an earlier page's record and Request, if it is in scope and has not been queued.
func (q *revisitingQueue) unlinked(ctx context.Context, key string, homes []string) (*Record, *extract.Request, error) {
	if known, err := q.Has(ctx, key); known || err != nil {
		return nil, nil, err
	}
	before, err := q.step.earlier.recordAt(key)
	if err != nil || isGone(before) {
		return nil, nil, err
	}
	o := q.step.options
	request, err := complete(&extract.Request{URL: before.URL, Label: before.Label, UserData: userDataOf(before), Source: before.Source}, "", o.KeepFragments)
	home := slices.IndexFunc(homes, func(home string) bool { return o.Strategy.Allows(home, before.URL) })
	if err != nil || home < 0 || q.step.scope.JudgeFrom(ctx, homes[home], request, o.Strategy, o.Filter) != "" {
		return nil, nil, context.Cause(ctx)
	}
	return before, request, context.Cause(ctx)
}

// homes returns the origins from which the strategy is measured: those of the starts, and where they led in the earlier crawl.
func (q *revisitingQueue) homes() (homes []string, err error) {
	for _, url := range q.crawler.settings.Start {
		before, err := q.step.earlier.recordOf(&extract.Request{URL: url})
		if err != nil {
			return nil, err
		}
		if homes = append(homes, weburl.Origin(url)); before != nil {
			homes = append(homes, weburl.Origin(before.FinalURL))
		}
	}
	slices.Sort(homes)
	return slices.Compact(homes), nil
}
