package extractjob

import (
	"context"

	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/machine"
)

// readAll reads several targets at once, and writes their links in the targets' order.
func (j *Job) readAll(ctx context.Context, links output.LinkWriter, totals *totals) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tabs := make(chan struct{}, machine.Concurrency())
	// The others may run ahead of a slow target by this much.
	pending := make(chan chan *targetResult, 16*cap(tabs))
	go func() {
		defer close(pending)
		for i, t := range j.options.Targets {
			result := make(chan *targetResult, 1)
			if !send(ctx, pending, result) || !send(ctx, tabs, struct{}{}) {
				return
			}
			go func() {
				result <- j.read(ctx, t, i)
				<-tabs
			}()
		}
	}()
	for next := range pending {
		select {
		case <-ctx.Done():
		case result := <-next:
			if ctx.Err() == nil {
				if err := j.deliver(result, links, totals); err != nil {
					return err
				}
			}
		}
	}
	return context.Cause(ctx)
}

func send[T any](ctx context.Context, channel chan<- T, value T) bool {
	select {
	case channel <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func (j *Job) deliver(result *targetResult, links output.LinkWriter, totals *totals) error {
	log, name := j.log, result.target.Name
	totals.add(result)
	for _, warning := range result.warnings {
		log.Warn(warning, "url", name)
	}
	if result.err != nil {
		log.Error(result.err.Error(), "url", name)
	}
	for _, link := range result.links {
		if link.Reason == "" || j.options.Explain {
			if err := links.Write(link.Request, string(link.Reason)); err != nil {
				return err
			}
		}
	}
	return nil
}
