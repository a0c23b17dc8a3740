package crawl

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/visit"
)

// deliveryInterval paces the look for records that other machines have written.
const deliveryInterval = 200 * time.Millisecond

// Run crawls until nothing is left or MaxPages is reached. It calls each, unless that is nil, with every
// record in turn, starting with those of earlier runs. A page that fails is a record and no error. If ctx
// ends or each returns an error, the pages in hand are left queued, for a resume.
func (c *Crawler) Run(ctx context.Context, each func(*Record) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	committed := make(chan struct{}, 1)
	delivered := make(chan error, 1)
	go func() {
		err := c.deliver(context.WithoutCancel(ctx), each, committed)
		if err != nil {
			stop(err)
		}
		delivered <- err
	}()
	err := c.work(ctx, committed)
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

// work claims tasks as the gate has room for them, and takes a step for each.
func (c *Crawler) work(ctx context.Context, committed chan<- struct{}) error {
	gate := newGate(c.options, c.loader.Hurry)
	step := newStep(ctx, c, gate)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for turn := 0; ; turn++ {
			task, err := c.queue.Claim(ctx, gate)
			if errors.Is(err, store.ErrDrained) {
				return nil
			}
			if err != nil {
				return err
			}
			slot := gate.slot(task.Host)
			group.Go(func() error {
				defer slot.end()
				err := c.finish(ctx, task, step.take(ctx, task, visit.Terms{Slot: slot, Turn: turn}))
				select {
				case committed <- struct{}{}:
				default:
				}
				return err
			})
		}
	})
	return group.Wait()
}

// finish tells the queue how a task ended.
func (c *Crawler) finish(ctx context.Context, task *store.Task, out *outcome) error {
	if ctx.Err() != nil || out.fatal != nil {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		// If this fails, the task is claimed again all the same, only later.
		_ = c.queue.Release(limited, task)
		return out.fatal
	}
	var err error
	if out.pause > 0 {
		err = c.queue.Pause(ctx, task.Host, out.pause)
	}
	switch {
	case err != nil:
	case out.retryAfter > 0:
		err = c.queue.Retry(ctx, task, out.retryAfter)
	default:
		err = c.cookies.during(func(cookies []byte) error {
			return c.queue.Commit(ctx, task, out.result(cookies, c.options.Explain))
		})
	}
	if errors.Is(err, store.ErrStale) {
		return nil
	}
	return err
}
