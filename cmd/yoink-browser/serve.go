package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/httpapi"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

type serveFlags struct {
	serviceFlags
	listen, data, token string
	keep                timeSpan
}

func (a *app) serveCommand() *cobra.Command {
	f := serveFlags{keep: timeSpan(service.DefaultKeep)}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer Firecrawl's API and MCP over HTTP",
		Long: "Serve keeps a browser warm, and answers the scrape, map, crawl and batch routes of Firecrawl's API.\n" +
			"It also has POST /v1/extract, /mcp, /openapi.json, /healthz and /metrics.",
		Example: "  yoink-browser serve\n  YOINK_TOKEN=secret yoink-browser serve --listen :3002 --data /var/lib/yoink",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.serve(command.Context(), f, command.Root().Version)
		},
	}
	inGroup(command, "Service", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.listen, "listen", "127.0.0.1:3002", "the `address` to listen on; any but loopback needs --token")
		flags.StringVar(&f.token, "token", "", "the `secret` that callers must send as their API key; better given as YOINK_TOKEN")
		flags.StringVar(&f.data, "data", "", "the `folder` that keeps the jobs (default yoink-browser/jobs in the user's cache folder)")
		flags.Var(&f.keep, "keep", "how long a job's results are kept after its end")
		flags.IntVar(&f.options.MaxWaiting, "max-waiting", service.DefaultMaxWaiting, "the most scrapes that may wait for their turn; further ones get a 429")
		flags.IntVar(&f.options.MaxPages, "max-job-pages", service.DefaultMaxPages, "the most pages that a crawl, batch or map may ask for")
	})
	f.define(command)
	return command
}

func (a *app) serve(ctx context.Context, f serveFlags, version string) error {
	if f.options.MaxWaiting < 1 || f.options.MaxPages < 1 || f.keep <= 0 {
		return usage.Errorf("--max-waiting, --max-job-pages and --keep must each be more than 0")
	}
	if f.data == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return usage.Errorf("give --data: %w", err)
		}
		f.data = filepath.Join(cache, "yoink-browser", "jobs")
	}
	listener, err := httpapi.Listen(f.listen, f.token)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := f.start(a)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Warm(ctx); err != nil {
		return err
	}
	jobs, err := s.OpenJobs(f.data, time.Duration(f.keep))
	if err != nil {
		return usage.Errorf("--data: %w", err)
	}
	defer jobs.Close()
	a.console.Log.Info("listening on http://" + listener.Addr().String() + ", with jobs in " + f.data)
	return httpapi.API{Service: s, Jobs: jobs, Token: f.token, Version: version, Log: a.console.Log}.Serve(ctx, listener)
}
