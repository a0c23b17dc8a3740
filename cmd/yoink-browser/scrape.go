package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/scrapejob"
)

type scrapeFlags struct {
	runFlags
	content contentFlags
	options scrapejob.Options
	retries int
}

func (a *app) scrapeCommand() *cobra.Command {
	var f scrapeFlags
	command := &cobra.Command{
		Use:   "scrape TARGET...",
		Short: "Print the content of pages, as Markdown or as records with fields",
		Long: "Scrape renders each target and writes its record, in the targets' order. It follows no link.\n" +
			"A target is a URL, a saved HTML file, - for standard input, or the folder of a built app.",
		Example: `  yoink-browser scrape https://example.com/guide
  yoink-browser scrape --content article --without .ad -o guide.md https://example.com/guide
  yoink-browser scrape --urls-from products.txt --field price=.price --columns url,data.price -o prices.csv`,
		RunE: func(command *cobra.Command, args []string) error { return a.scrape(command, args, &f) },
	}
	f.content.define(command)
	f.page.define(command)
	f.defineInAndOut(command, output.RecordFormats, "markdown")
	defineArchive(command, &f.options.Scraper.Archive)
	defineConcurrency(command, &f.options.Scraper.Concurrency)
	inGroup(command, "Content", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.options.Route, "route", "", "read the targets by the job file's route with this `label` (default the default route)")
		flags.StringVar(&f.options.BaseURL, "base-url", "", "the `URL` at which a saved page or a folder is published")
	})
	inGroup(command, "Manners", func(flags *pflag.FlagSet) {
		flags.IntVar(&f.retries, "retries", crawl.DefaultRetries, "further attempts after a network fault, 408, 429 or 5xx")
	})
	return command
}

func (a *app) scrape(command *cobra.Command, args []string, f *scrapeFlags) (err error) {
	opts := f.options
	opts.Stdin, opts.Routes, opts.Strict, opts.Scraper.Retries = a.stdin, a.job.Routes, f.strict, &f.retries
	if opts.Scraper.Load, err = f.page.options(a.console.Log); err != nil {
		return err
	}
	if opts.Targets, err = f.targets(a, args); err != nil {
		return err
	}
	out, err := f.destination(command.Context(), a, append(savedPages(opts.Targets), opts.Scraper.Archive)...)
	if err != nil {
		return err
	}
	if err := f.content.applyTo(&opts.Scraper, a, out); err != nil {
		return err
	}
	work, err := scrapejob.New(command.Context(), opts, a.console)
	if err != nil {
		return err
	}
	defer work.Close()
	return cmp.Or(work.Run(command.Context(), out), work.Close())
}
