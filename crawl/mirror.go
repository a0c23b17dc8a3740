package crawl

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/yoink-browser/yoink/internal/s3"
)

// DefaultCheckpointInterval is the default of Options.CheckpointInterval.
const DefaultCheckpointInterval = 30 * time.Second

// ErrCheckpointTaken is wrapped by the error of a run whose s3:// checkpoint another run has resumed or begun meanwhile.
var ErrCheckpointTaken = s3.ErrConflict

// mirrored calls run, and uploads an s3:// checkpoint before it, during it and after it.
func (c *Crawler) mirrored(ctx context.Context, run func(context.Context) error) error {
	if c.mirror == nil {
		return run(ctx)
	}
	// The first upload makes the checkpoint this run's, so that another that still works on it stops.
	if err := c.mirror.Save(ctx); err != nil {
		return err
	}
	running, stop := context.WithCancelCause(ctx)
	kept := make(chan error, 1)
	go func() {
		err := c.mirror.Keep(running, cmp.Or(c.options.CheckpointInterval, DefaultCheckpointInterval))
		stop(err)
		kept <- err
	}()
	err := run(running)
	stop(nil)
	if taken := <-kept; taken != nil {
		return taken
	}
	saveErr := c.mirror.Save(context.WithoutCancel(ctx))
	if saveErr != nil && ctx.Err() != nil {
		// A caller who has stopped the run may not look at its error.
		c.options.Logger.Error(saveErr.Error())
	}
	if saveErr == nil {
		return err
	}
	return errors.Join(err, saveErr)
}
