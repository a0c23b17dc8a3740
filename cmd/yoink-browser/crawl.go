package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/crawljob"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/target"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// pageCap ends a crawl that was given no --max-pages, in case its site is endless in a way that no rule has caught.
const pageCap = 10_000_000

type crawlFlags struct {
	runFlags
	content        contentFlags
	since          sinceFlags
	options        crawl.Options
	depth, retries int
	followExternal bool
	metricsAddr    string
}

func defineConcurrency(command *cobra.Command, concurrency *int) {
	inGroup(command, "Size", func(flags *pflag.FlagSet) {
		flags.IntVarP(concurrency, "concurrency", "c", 0, "the most pages to load at once (default from cores and memory)")
	})
}

func defineMaxTime(command *cobra.Command, limit *time.Duration) {
	inGroup(command, "Size", func(flags *pflag.FlagSet) {
		flags.Var((*timeLimit)(limit), "max-time", "stop after this long, such as 50m, and leave the rest queued (default no limit)")
	})
}

func defineMetrics(command *cobra.Command, address *string) {
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(address, "metrics-addr", "", "serve Prometheus metrics and /healthz at this `address`, such as :9090")
	})
}

func defineArchive(command *cobra.Command, location *string) {
	inGroup(command, "In and out", func(flags *pflag.FlagSet) {
		flags.StringVar(location, "archive", "", "keep every exchange in this .wacz or .warc.gz `file`, for --replay")
	})
}

func defineName(flags *pflag.FlagSet, name *string) {
	flags.StringVar(name, "name", "", "the crawl's `name`, in a database that holds several")
}

func (a *app) crawlCommand() *cobra.Command {
	var f crawlFlags
	command := &cobra.Command{
		Use:   "crawl URL...",
		Short: "Visit every page of a site, and write a record of each",
		Long: "Crawl follows links from page to page, hash routes too, and writes one record for each page.\n" +
			"It starts from URLs or from the folder of a built app. A job file can route pages by label and save fields.",
		Example: `  yoink-browser crawl https://example.com -o pages.jsonl
  yoink-browser crawl https://docs.example.com -o docs/
  yoink-browser crawl https://example.com --depth 2 --rate 5 --exclude '*/admin/*' -f urls
  yoink-browser crawl https://example.com --checkpoint job.db --resume -o pages.parquet`,
		RunE: func(command *cobra.Command, args []string) error { return a.crawl(command, args, &f) },
	}
	f.defineCrawl(command, output.RecordFormats, "urls")
	f.since.define(command)
	return command
}

// defineCrawl defines the flags that crawl and check share.
func (f *crawlFlags) defineCrawl(command *cobra.Command, formats []string, onTerminal string) {
	o := &f.options
	f.define(command, formats, onTerminal)
	inGroup(command, "Size", func(flags *pflag.FlagSet) {
		flags.IntVarP(&f.depth, "depth", "d", 0, "the most links from a start to a page; the start is 0 (default no limit)")
		flags.IntVarP(&o.MaxPages, "max-pages", "n", 0, "stop at exactly this many pages; 0 means no limit (default: fail at 10,000,000)")
	})
	defineMaxTime(command, &o.MaxTime)
	defineConcurrency(command, &o.Concurrency)
	inGroup(command, "Manners", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.IgnoreRobots, "ignore-robots", false, "do not obey robots.txt")
		flags.BoolVar(&o.ObeyNofollow, "obey-nofollow", false, "do not follow links that rel, meta robots or X-Robots-Tag marks as nofollow")
		flags.Float64Var(&o.Rate, "rate", 0, "the most pages a second from one host (default no limit)")
		flags.IntVar(&f.retries, "retries", crawl.DefaultRetries, "further attempts after a network fault, 408, 429 or 5xx")
		o.MaxWait = crawl.DefaultMaxWait
		flags.Var((*timeSpan)(&o.MaxWait), "max-wait", "the longest wait for a host that is down; past it, its pages stay queued")
	})
	inGroup(command, "Reach", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.Sitemap, "sitemap", false, "also follow the URLs in the site's sitemaps")
		flags.BoolVar(&f.followExternal, "follow-external", false, "follow links to other sites, as --strategy all does")
		flags.StringArrayVar(&o.FollowTraps, "follow-trap", nil, "follow the links that match a `pattern`, though they give nothing new (repeatable)")
		flags.StringArrayVar(&o.AllowActions, "allow-action", nil, "follow the links that match a `pattern`, though they seem to act (repeatable)")
	})
	f.content.define(command)
	defineArchive(command, &o.Archive)
	inGroup(command, "Files", func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&o.Download, "download", nil, "save the links that match a `pattern`, such as '*.pdf', as files (repeatable)")
		flags.StringVar(&o.DownloadDir, "download-dir", "", "the `folder` or s3:// URL for those files (default \""+crawl.DefaultDownloadDir+"\")")
		o.MaxDownloadSize = crawl.DefaultMaxDownloadSize
		flags.Var((*byteSize)(&o.MaxDownloadSize), "max-download-size", "the largest file to save")
	})
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(&o.Checkpoint, "checkpoint", "", "keep the queue in this `file`, at an s3:// URL, or at a postgres:// URL that workers can join")
		o.CheckpointInterval = crawl.DefaultCheckpointInterval
		flags.Var((*timeSpan)(&o.CheckpointInterval), "checkpoint-interval", "the time between uploads of an s3:// checkpoint")
		defineName(flags, &o.Name)
		flags.BoolVar(&o.Resume, "resume", false, "go on with the crawl in the checkpoint, and write its output anew")
		flags.BoolVar(&o.RetryFailed, "retry-failed", false, "with --resume, redo the failed and incomplete pages")
	})
	defineMetrics(command, &f.metricsAddr)
}

func (a *app) crawl(command *cobra.Command, args []string, f *crawlFlags) error {
	opts, err := f.jobOptions(a, command.Flags(), args)
	if err != nil {
		return err
	}
	out, err := f.destination(command.Context(), a, opts.Crawl.Checkpoint, opts.Crawl.Archive, f.since.location)
	if err != nil {
		return err
	}
	if err := f.content.applyTo(&opts.Crawl, a, out); err != nil {
		return err
	}
	out.KeepFragments = opts.Follow.KeepFragments
	isFolder := func(t target.Target) bool { return t.Kind == target.Folder }
	if (out.IsFolder() || out.Format() == "sitemap") && opts.Follow.BaseURL == "" && slices.ContainsFunc(opts.Targets, isFolder) {
		a.console.Log.Warn("without --base-url, a folder's pages get a loopback address that differs in each run")
	}
	closeEarlier, err := f.since.applyTo(command.Context(), &opts, out)
	if err != nil {
		return err
	}
	work, err := crawljob.New(command.Context(), opts, a.console)
	closeEarlier()
	if err != nil {
		return err
	}
	defer work.Close()
	return cmp.Or(work.Run(command.Context(), out), work.Close())
}

func (f *crawlFlags) jobOptions(a *app, flags *pflag.FlagSet, args []string) (opts crawljob.Options, err error) {
	opts = crawljob.Options{Crawl: f.options, Routes: a.job.Routes, ScreenshotPath: f.screenshot, Strict: f.strict, MetricsAddr: f.metricsAddr}
	opts.Crawl.Retries, opts.Crawl.Explain = &f.retries, f.explain
	if !flags.Changed("max-pages") {
		opts.Crawl.MaxPages, opts.IsCapped = pageCap, true
	}
	if flags.Changed("depth") {
		opts.Crawl.MaxDepth = &f.depth
	}
	if opts.Follow, err = f.links.follow(flags); err != nil {
		return opts, err
	}
	if f.followExternal {
		if given := opts.Follow.Strategy; given != "" && given != string(filters.All) {
			return opts, usage.Errorf("--follow-external means --strategy all, so it can't go with --strategy %s", given)
		}
		opts.Follow.Strategy = string(filters.All)
	}
	if opts.Crawl.Load, err = f.page.options(a.console.Log); err != nil {
		return opts, err
	}
	opts.Targets, err = f.targets(a, args)
	return opts, err
}
