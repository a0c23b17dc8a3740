package crawl

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// redoBatch bounds the pages that are queued again in one transaction.
const redoBatch = 500

// requeueFailed queues the failed and incomplete pages again, with RetryFailed. Without, it does so for the starts if none has worked.
func (c *Crawler) requeueFailed(ctx context.Context) error {
	var redos []store.Redo
	for stored, err := range c.queue.Records(ctx, 0) {
		var record visit.StoredRecord
		if err == nil {
			err = json.Unmarshal(stored.Record, &record)
		}
		if err != nil {
			return err
		}
		switch all := c.options.RetryFailed; {
		case !all && record.Depth == 0 && record.Worked():
			return nil
		case !all && (record.Depth > 0 || record.Redo != nil && record.Redo.HasSent), record.Error == "" && !record.Incomplete:
			continue
		}
		entry, err := c.entryOf(record)
		if err != nil {
			return err
		}
		redos = append(redos, store.Redo{Entry: entry, Position: stored.Position, Failed: record.Error != "", Depth: record.Depth})
		if c.options.RetryFailed && len(redos) == redoBatch {
			if err := c.queue.Requeue(ctx, redos); err != nil {
				return err
			}
			redos = nil
		}
	}
	for batch := range slices.Chunk(redos, redoBatch) {
		if err := c.queue.Requeue(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (c *Crawler) entryOf(record visit.StoredRecord) (store.Entry, error) {
	if record.Redo != nil {
		return store.Entry{Key: record.Redo.Key, Host: weburl.Split(record.URL).Host, Request: record.Redo.Entry}, nil
	}
	// The first release kept no more than the record, so its page is asked for by a plain GET.
	given := &extract.Request{URL: record.URL, Label: record.Label, UserData: record.UserData, Source: record.Source}
	request, err := visit.Complete(given, "", c.options.KeepFragments)
	if err != nil {
		return store.Entry{}, err
	}
	return visit.Entry{Request: request, Strategy: c.options.Strategy, Start: record.Depth == 0}.Encode()
}
