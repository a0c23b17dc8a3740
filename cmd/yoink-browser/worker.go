package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
)

const beginPollInterval = 250 * time.Millisecond

func (a *app) workerCommand() *cobra.Command {
	var page pageFlags
	var opts crawl.Options
	command := &cobra.Command{
		Use:   "worker --checkpoint postgres://…",
		Short: "Join a crawl that is kept in PostgreSQL",
		Long: "Worker loads pages for the crawl in the database, with that crawl's options, and ends with it.\n" +
			"The database holds no cookie, header or proxy, so give each worker its own.",
		Example: "  yoink-browser worker --checkpoint postgres://yoink@localhost/crawl",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if opts.Load, err = page.options(); err != nil {
				return err
			}
			return a.work(command.Context(), opts)
		},
	}
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(&opts.Checkpoint, "checkpoint", "", "the postgres:// `URL` that crawl was given")
	})
	defineConcurrency(command, &opts.Concurrency)
	page.defineSecrets(command)
	page.defineBrowser(command)
	return command
}

func (a *app) work(ctx context.Context, opts crawl.Options) error {
	if !isDatabaseURL(opts.Checkpoint) {
		return usagef("a worker needs --checkpoint postgres://…, as crawl was given")
	}
	stored, err := a.awaitCrawl(ctx, opts.Checkpoint)
	if err != nil {
		return err
	}
	flags, routes, err := restorePlan(stored)
	if err != nil {
		return err
	}
	plan, err := a.planRoutes(flags, routes, "")
	if err != nil {
		return err
	}
	plan.applyTo(&opts)
	opts.Logger = a.log
	crawler, err := crawl.Join(ctx, opts)
	if err != nil {
		return err
	}
	defer crawler.Close()
	a.log.Info("joined the crawl")
	if err := newCrawlSummary(a, crawler, opts, plan).watch(ctx, func() error { return crawler.Run(ctx, nil) }); err != nil {
		return err
	}
	a.log.Info("the crawl has ended")
	return nil
}

func isDatabaseURL(checkpoint string) bool {
	return strings.HasPrefix(checkpoint, "postgres://") || strings.HasPrefix(checkpoint, "postgresql://")
}

// awaitCrawl returns the crawl's stored plan. Workers are often started first.
func (a *app) awaitCrawl(ctx context.Context, url string) (map[string]string, error) {
	for waited := false; ; waited = true {
		checkpoint, err := crawl.OpenCheckpoint(ctx, url)
		if err == nil {
			return checkpoint.Job(), checkpoint.Close()
		}
		if !errors.Is(err, crawl.ErrNoCrawl) {
			return nil, err
		}
		if !waited {
			a.log.Info("waiting for a crawl to begin in the database")
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(beginPollInterval):
		}
	}
}
