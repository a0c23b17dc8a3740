package crawl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/record"
)

const (
	// deliveryInterval paces the look for records that other machines have written.
	deliveryInterval = 200 * time.Millisecond
	// deliveryGrace is how long records are still handed over after a stop.
	deliveryGrace = time.Second
	// mostDeliveredBytes bounds the records that a temporary queue keeps after it has handed them over.
	mostDeliveredBytes = 256 << 10
)

// Run crawls until nothing is left or MaxPages or MaxTime is reached. It calls each, unless that is nil, with every
// record in turn, starting with those of earlier runs. A page that fails is a record and no error. If ctx
// ends or each returns an error, the pages in hand are left queued, for a resume.
// So they are with ErrGaveUp and ErrLoginLost.
func (c *Crawler) Run(ctx context.Context, each func(*Record) error) error {
	err := c.mirrored(ctx, func(ctx context.Context) error {
		if c.earlier != nil {
			return c.runSince(ctx, each)
		}
		return c.run(ctx, each)
	})
	c.brokeOff.Store(err != nil)
	return err
}

func (c *Crawler) run(ctx context.Context, each func(*Record) error) error {
	if err := c.visitor.Begin(ctx); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	committed := make(store.Signal, 1)
	delivered := make(chan error, 1)
	go func() {
		err := c.deliver(ctx, each, committed)
		if err != nil {
			stop(err)
		}
		delivered <- err
	}()
	o := c.options
	working, cancel := withMaxTime(ctx, o.MaxTime)
	defer cancel()
	queue, visitor := retryReporter{c.visitor.HookedQueue(), o.Observe}, signallingVisitor{c.visitor, committed, o.Observe}
	err := pipeline.Run(working, queue, visitor, pipeline.Options{
		Concurrency: o.Concurrency, Retries: *o.Retries, Rate: o.Rate, Logger: o.Logger,
		MaxWait: o.MaxWait, Waiting: &c.waiting,
	})
	if errors.Is(err, errMaxTime) {
		err = c.endFleet(ctx)
	}
	close(committed)
	if deliveryErr := <-delivered; deliveryErr != nil {
		return deliveryErr
	}
	if errors.Is(err, ErrGaveUp) && o.Checkpoint != "" {
		err = fmt.Errorf("%w: the pages stay queued for Options.Resume", err)
	}
	return err
}

// deliver hands over the queue's records, until committed is closed and it has handed over the last.
func (c *Crawler) deliver(ctx context.Context, each func(*Record) error, committed <-chan struct{}) error {
	if each == nil && c.temporary == nil {
		return nil
	}
	// After a stop, the last records are still handed over. A checkpoint keeps them, so there a long replay is cut off.
	stopped := ctx
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	if c.temporary == nil {
		defer context.AfterFunc(stopped, func() { time.AfterFunc(deliveryGrace, func() { cancel(context.Cause(stopped)) }) })()
	}
	ticker := time.NewTicker(deliveryInterval)
	defer ticker.Stop()
	var position int64
	var kept int
	for working := true; ; {
		for stored, err := range c.queue.Records(ctx, position) {
			if err != nil {
				return err
			}
			r, err := record.Decode(stored.Record)
			if err != nil {
				return err
			}
			if err := context.Cause(ctx); err != nil {
				return err
			}
			if each != nil {
				if err := each(r); err != nil {
					return err
				}
			}
			position, kept = stored.Position, kept+len(stored.Record)
			if c.temporary != nil && kept >= mostDeliveredBytes {
				if err := c.temporary.Forget(position); err != nil {
					return err
				}
				kept = 0
			}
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
