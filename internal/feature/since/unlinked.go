package since

import (
	"cmp"
	"context"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/record"
)

// mostAddedAtOnce bounds the pages that are queued in one transaction.
const mostAddedAtOnce = 500

// addUnlinked queues the earlier pages that no link has led to. It waits for the queue to run dry, so that a page that is
// still linked gets its depth, label and source from today's links.
func (e *Earlier) addUnlinked(ctx context.Context, visitor *visit.Visitor, queue store.Adder) error {
	v, batch := &visit.Visit{Visitor: visitor}, new(visit.Batch)
	var depths []int
	for key, err := range e.records.Keys() {
		if err != nil {
			return err
		}
		before, err := e.followUnlinked(ctx, v, batch, key)
		if err != nil {
			return err
		}
		if len(batch.Entries) > len(depths) {
			depths = append(depths, max(1, before.Depth))
		}
		if len(depths) < mostAddedAtOnce {
			continue
		}
		if err := queue.Add(ctx, batch.Entries, depths); err != nil {
			return err
		}
		batch, depths = new(visit.Batch), nil
	}
	return queue.Add(ctx, batch.Entries, depths)
}

// followUnlinked adds an earlier page to batch, if it is in scope and has not been queued. It then returns its record.
func (e *Earlier) followUnlinked(
	ctx context.Context, v *visit.Visit, batch *visit.Batch, key string,
) (*record.Record, error) {
	if known, err := v.IsQueued(ctx, key); known || err != nil {
		return nil, err
	}
	before, err := e.recordAt(key)
	if !hasReading(before) || e.needsLink(before) {
		return nil, err
	}
	given := &extract.Request{URL: before.URL, Label: before.Label, UserData: userDataOf(before), Source: before.Source}
	request, err := visit.Complete(given, "", v.KeepFragments)
	home := e.homeOf(before.URL)
	if err != nil || home == "" {
		return nil, context.Cause(ctx)
	}
	_, err = v.Follow(ctx, batch, visit.Link{Request: request, Home: home, Quiet: true})
	return before, cmp.Or(err, context.Cause(ctx))
}
