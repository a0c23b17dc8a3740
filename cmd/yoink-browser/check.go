package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/checkjob"
	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/output"
)

type checkFlags struct {
	crawlFlags
	noExternal bool
	htmlPath   string
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check URL...",
		Short: "Find a site's broken links, images, routes and anchors",
		Long: "Check crawls a site or the folder of a built app, and writes one line for each broken link. It exits 1 if there is any.\n" +
			"It runs the site's scripts, so it also finds the routes and anchors that an app lacks.",
		Example: `  yoink-browser check https://example.com
  yoink-browser check dist --no-external -f junit -o links.xml
  yoink-browser check https://example.com --exclude '*/archive/*' --html report.html`,
		RunE: func(command *cobra.Command, args []string) error { return a.check(command, args, &f) },
	}
	f.defineCrawl(command, output.ProblemFormats, "table")
	inGroup(command, "Reach", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.noExternal, "no-external", false, "do not check links to other sites")
	})
	inGroup(command, "In and out", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.htmlPath, "html", "", "also write a report to this `file`")
	})
	command.Flags().Lookup("strict").Usage = "also exit 1 if a link is unverified or a page is incomplete"
	return command
}

func (a *app) check(command *cobra.Command, args []string, f *checkFlags) error {
	ctx := command.Context()
	opts, err := f.jobOptions(a, command.Flags(), args)
	if err != nil {
		return err
	}
	out, err := f.destination(ctx, a, opts.Crawl.Checkpoint, opts.Crawl.Archive)
	if err != nil {
		return err
	}
	var html *destination.Destination
	if f.htmlPath != "" {
		if html, err = destination.NewFile(ctx, "--html", f.htmlPath, append(f.out.Inputs, f.out.Path), a.console); err != nil {
			return err
		}
	}
	if err := f.content.applyTo(&opts.Crawl, a, out); err != nil {
		return err
	}
	return checkjob.Run(ctx, checkjob.Options{Options: opts, NoExternal: f.noExternal}, out, html, a.console)
}
