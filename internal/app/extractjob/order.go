package extractjob

import (
	"context"

	"github.com/yoink-browser/yoink/internal/app/inorder"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/machine"
)

// readAll reads several targets at once, and writes their links in the targets' order.
func (j *Job) readAll(ctx context.Context, links output.LinkWriter, totals *totals) error {
	return inorder.Each(ctx, j.options.Targets, machine.Concurrency(), j.read, func(result *targetResult) error { return j.deliver(result, links, totals) })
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
