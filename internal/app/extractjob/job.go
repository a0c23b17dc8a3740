// Package extractjob does the work of the extract command: it reads targets, and writes their links in order.
package extractjob

import (
	"context"
	"io"
	"log/slog"
	"slices"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/target"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/load"
)

// Options describe a job.
type Options struct {
	Targets []target.Target
	// Stdin is read for a target of that kind.
	Stdin  io.Reader
	Follow job.Follow
	Load   load.Options
	// Explain also writes the dropped links.
	Explain bool
	// Strict fails the run for an incomplete page too.
	Strict bool
	// ScreenshotPath, if set, is where the targets' screenshots go.
	ScreenshotPath string
}

// An Output lends a job its writer, and finishes the format afterwards.
type Output interface {
	WriteLinks(ctx context.Context, explain bool, use func(output.LinkWriter) error) error
}

// A Job gets the links of some targets.
type Job struct {
	options   Options
	selection *selection.Selection
	loader    *load.Loader
	log       *slog.Logger
}

// New checks the options. It makes no request.
func New(opts Options, messages *console.Console) (*Job, error) {
	compiled, err := selection.Compile(opts.Follow, opts.Load.Render, messages)
	if err != nil {
		return nil, err
	}
	opts.Load.Browser.Images = opts.ScreenshotPath != ""
	loader, err := load.New(opts.Load)
	if err != nil {
		return nil, usage.Wrap(err)
	}
	opts.Targets = slices.Clone(opts.Targets)
	for i, t := range opts.Targets {
		// Each target's host is known before any page, since one may lead to another.
		if t.Kind == target.URL && t.Err == nil {
			opts.Targets[i].Name = (*pageload.Loader)(loader).Identity().Trust(t.Name)
		}
	}
	return &Job{options: opts, selection: compiled, loader: loader, log: messages.Log}, nil
}

// Run writes the links and logs a summary. It returns console.ErrReported if a target failed.
func (j *Job) Run(ctx context.Context, out Output) error {
	totals := newTotals(j.selection)
	err := out.WriteLinks(ctx, j.options.Explain, func(links output.LinkWriter) error {
		err := j.readAll(ctx, links, totals)
		// The output must hear of this, so that it keeps the last run's links.
		if err == nil && totals.failed == totals.targets {
			return console.ErrReported
		}
		return err
	})
	if err != nil {
		return err
	}
	return totals.report(j.log, j.options)
}

// Close stops the browser.
func (j *Job) Close() error { return j.loader.Close() }
