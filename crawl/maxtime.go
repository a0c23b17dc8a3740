package crawl

import (
	"context"
	"errors"
	"time"
)

var errMaxTime = errors.New("Options.MaxTime has passed")

func withMaxTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, limit, errMaxTime)
}

// endFleet stops the workers, so that no record comes after the last that this process hands over.
func (c *Crawler) endFleet(ctx context.Context) error {
	if c.fleet == nil {
		return nil
	}
	return c.fleet.End(ctx)
}
