package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/output"
)

const defaultMaxPages = 1000

type crawlFlags struct {
	sharedFlags
	options        crawl.Options
	depth, retries int
	followExternal bool
}

func defineConcurrency(command *cobra.Command, concurrency *int) {
	inGroup(command, "Size", func(flags *pflag.FlagSet) {
		flags.IntVarP(concurrency, "concurrency", "c", 0, "the most pages to load at once (default from cores and memory)")
	})
}

func (a *app) crawlCommand() *cobra.Command {
	var f crawlFlags
	command := &cobra.Command{
		Use:   "crawl URL...",
		Short: "Visit every page of a site, and write a record of each",
		Long: "Crawl follows links from page to page, hash routes too, and writes one record for each page.\n" +
			"It starts from URLs or from the folder of a built app. A job file can route pages by label and save fields.",
		Example: `  yoink-browser crawl https://example.com -o pages.jsonl
  yoink-browser crawl https://example.com --depth 2 --rate 5 --exclude '*/admin/*' -f urls
  yoink-browser crawl https://example.com -n 0 --checkpoint job.db --resume -o pages.parquet`,
		RunE: func(command *cobra.Command, args []string) error { return a.crawl(command, args, &f) },
	}
	o := &f.options
	f.define(command, output.RecordFormats, "urls on a terminal, else jsonl")
	inGroup(command, "Size", func(flags *pflag.FlagSet) {
		flags.IntVarP(&f.depth, "depth", "d", 0, "the most links from a start to a page; the start is 0 (default no limit)")
		flags.IntVarP(&o.MaxPages, "max-pages", "n", defaultMaxPages, "stop at exactly this many pages; 0 means no limit")
	})
	defineConcurrency(command, &o.Concurrency)
	inGroup(command, "Manners", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.IgnoreRobots, "ignore-robots", false, "do not obey robots.txt")
		flags.Float64Var(&o.Rate, "rate", 0, "the most pages a second from one host (default no limit)")
		flags.IntVar(&f.retries, "retries", crawl.DefaultRetries, "further attempts after a network fault, 408, 429 or 5xx")
	})
	inGroup(command, "Reach", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.Sitemap, "sitemap", false, "also follow the URLs in the site's sitemaps")
		flags.BoolVar(&f.followExternal, "follow-external", false, "follow links to other sites, as --strategy all does")
		flags.BoolVar(&o.AllowPrivate, "allow-private", false, "follow links from public hosts to loopback and private addresses")
	})
	inGroup(command, "In and out", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.SaveHTML, "save-html", false, "put each page's HTML in its record")
	})
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(&o.Checkpoint, "checkpoint", "", "keep the queue in this `file`, or at a postgres:// URL that workers can join")
		flags.BoolVar(&o.Resume, "resume", false, "go on with the crawl in the checkpoint, and write its output anew")
	})
	return command
}

func (a *app) crawl(command *cobra.Command, args []string, f *crawlFlags) error {
	opts, plan, err := a.crawlOptions(command, args, f)
	if err != nil {
		return err
	}
	ctx := command.Context()
	crawler, err := crawl.New(ctx, opts)
	if err != nil {
		return err
	}
	defer crawler.Close()
	summary := newCrawlSummary(a, crawler, opts, plan)
	err = f.out.writeRecords(a, func(records output.RecordWriter) error {
		return summary.watch(ctx, func() error {
			return crawler.Run(ctx, func(record *crawl.Record) error {
				summary.add(record)
				return records.Write(record)
			})
		})
	})
	return cmp.Or(summary.report(context.WithoutCancel(ctx), err), crawler.Close())
}

func (a *app) crawlOptions(command *cobra.Command, args []string, f *crawlFlags) (opts crawl.Options, plan *routePlan, err error) {
	opts = f.options
	opts.Retries, opts.Explain, opts.Logger = &f.retries, f.explain, a.log
	if command.Flags().Changed("depth") {
		opts.MaxDepth = &f.depth
	}
	follow, err := f.links.follow(command.Flags())
	if err != nil {
		return opts, nil, err
	}
	if f.followExternal {
		if follow.Strategy != "" && follow.Strategy != string(filters.All) {
			return opts, nil, usagef("--follow-external means --strategy all, so it can't go with --strategy %s", follow.Strategy)
		}
		follow.Strategy = string(filters.All)
	}
	opts.BaseURL, follow.BaseURL = follow.BaseURL, ""
	if plan, err = a.planRoutes(follow, a.job.Routes, f.page.render); err != nil {
		return opts, nil, err
	}
	plan.screenshot = f.screenshot
	plan.applyTo(&opts)
	if err := a.addStarts(&opts, args, f.urlsFrom); err != nil {
		return opts, nil, err
	}
	opts.Load, err = f.loadOptions(a, command, "urls", opts.Checkpoint)
	return opts, plan, err
}

func (a *app) addStarts(opts *crawl.Options, args []string, listPath string) error {
	targets, err := a.gatherTargets(args, listPath)
	if err != nil {
		return err
	}
	for _, t := range targets {
		switch {
		case t.err != nil:
			return usagef("%s: %w", t.name, t.err)
		case t.kind == urlTarget:
			opts.StartURLs = append(opts.StartURLs, t.name)
		case t.kind == folderTarget && opts.Folder == "":
			opts.Folder = t.name
		default:
			return usagef("%s: a crawl starts from URLs or one folder; extract reads saved pages, and --urls-from a list", t.name)
		}
	}
	return nil
}
