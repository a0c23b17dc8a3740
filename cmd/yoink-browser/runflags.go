package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/target"
)

// runFlags are those of extract and crawl. scrape has some of them.
type runFlags struct {
	links      linkFlags
	page       pageFlags
	out        outputFlags
	urlsFrom   string
	explain    bool
	strict     bool
	screenshot string
}

func (f *runFlags) define(command *cobra.Command, formats []string, onTerminal string) {
	f.links.define(command)
	f.page.define(command)
	inGroup(command, "Page", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.page.browser.Explore, "explore", false, "click what looks clickable, and collect where it leads without going there")
	})
	f.defineInAndOut(command, formats, onTerminal)
	inGroup(command, "In and out", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.explain, "explain", false, "also list each dropped link, with the reason")
		flags.StringVar(&f.screenshot, "screenshot", "", "save a PNG `file` of each target, with kept links outlined in green and dropped ones in red")
	})
}

func (f *runFlags) defineInAndOut(command *cobra.Command, formats []string, onTerminal string) {
	inGroup(command, "In and out", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.urlsFrom, "urls-from", "", "a `file` with a target on each line, or - for standard input")
		f.out.define(flags, formats, onTerminal)
		flags.BoolVar(&f.strict, "strict", false, "exit 1 if any page fails or is incomplete")
	})
}

func savedPages(targets []target.Target) (paths []string) {
	for _, t := range targets {
		if t.Kind == target.File {
			paths = append(paths, t.Name)
		}
	}
	return paths
}

// targets returns the arguments, else the job's targets, and then those in the list file.
func (f *runFlags) targets(a *app, args []string) ([]target.Target, error) {
	if len(args) == 0 {
		args = a.job.Targets
	}
	return target.Gather(args, f.urlsFrom, a.stdin)
}

// destination checks the files to be written against the inputs, and against those that the flags name.
func (f *runFlags) destination(ctx context.Context, a *app, inputs ...string) (*destination.Destination, error) {
	id := f.page.browser.Identity
	inputs = append(inputs, f.urlsFrom, id.CookieFile, id.StorageState, a.jobPath)
	inputs = append(inputs, f.page.replay...)
	if hookFile, isFile := strings.CutPrefix(f.links.Transform, "@"); isFile {
		inputs = append(inputs, hookFile)
	}
	if f.screenshot != "" {
		if _, err := destination.NewFile(ctx, "--screenshot", f.screenshot, append(inputs, f.out.Path), a.console); err != nil {
			return nil, err
		}
	}
	return f.out.destination(ctx, a, inputs...)
}
