package crawl

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

// deliveryInterval paces the look for records that other machines have written.
const deliveryInterval = 200 * time.Millisecond

// Run crawls until nothing is left or MaxPages is reached. It calls each, unless that is nil, with every
// record in turn, starting with those of earlier runs. A page that fails is a record and no error. If ctx
// ends or each returns an error, the pages in hand are left queued, for a resume.
func (c *Crawler) Run(ctx context.Context, each func(*Record) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	committed := make(store.Signal, 1)
	delivered := make(chan error, 1)
	go func() {
		err := c.deliver(context.WithoutCancel(ctx), each, committed)
		if err != nil {
			stop(err)
		}
		delivered <- err
	}()
	o := c.options
	err := pipeline.Run(ctx, c.queue, newStep(ctx, c, committed).take, pipeline.Options{Concurrency: o.Concurrency, Retries: *o.Retries, Rate: o.Rate, Logger: o.Logger})
	close(committed)
	if deliveryErr := <-delivered; deliveryErr != nil {
		return deliveryErr
	}
	return err
}

// deliver hands over the queue's records, until committed is closed and it has handed over the last.
func (c *Crawler) deliver(ctx context.Context, each func(*Record) error, committed <-chan struct{}) error {
	if each == nil {
		return nil
	}
	ticker := time.NewTicker(deliveryInterval)
	defer ticker.Stop()
	var position int64
	for working := true; ; {
		for stored, err := range c.queue.Records(ctx, position) {
			if err != nil {
				return err
			}
			record, err := decodeRecord(stored.Record)
			if err != nil {
				return err
			}
			if err := each(record); err != nil {
				return err
			}
			position = stored.Position
		}
		if !working {
			return nil
		}
		select {
		case _, working = <-committed:
		case <-ticker.C:
		}
	}
}
