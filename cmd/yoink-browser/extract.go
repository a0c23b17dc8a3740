package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/machine"
	"github.com/yoink-browser/yoink/load"
)

// sharedFlags are those of both extract and crawl.
type sharedFlags struct {
	links      linkFlags
	page       pageFlags
	out        destination
	urlsFrom   string
	explain    bool
	screenshot string
}

func (f *sharedFlags) define(command *cobra.Command, formats []string, defaultFormats string) {
	f.links.define(command)
	f.page.define(command)
	inGroup(command, "In and out", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.urlsFrom, "urls-from", "", "a `file` with a target on each line, or - for standard input")
		f.out.define(flags, formats, defaultFormats)
		flags.BoolVar(&f.explain, "explain", false, "also list each dropped link, with the reason")
		flags.StringVar(&f.screenshot, "screenshot", "", "save a PNG `file` of each target, with kept links outlined in green and dropped ones in red")
	})
}

// loadOptions checks the files to be written against those to be read.
func (f *sharedFlags) loadOptions(a *app, command *cobra.Command, onTerminal string, inputs ...string) (load.Options, error) {
	opts, err := f.page.options()
	if err != nil {
		return opts, err
	}
	id := opts.Browser.Identity
	inputs = append(inputs, f.urlsFrom, id.CookieFile, id.StorageState, command.Flag("config").Value.String())
	if hookFile, isFile := strings.CutPrefix(f.links.Transform, "@"); isFile {
		inputs = append(inputs, hookFile)
	}
	if opts.Browser.Images = f.screenshot != ""; opts.Browser.Images {
		if err := checkWritable("--screenshot", f.screenshot, append(inputs, f.out.path)...); err != nil {
			return opts, err
		}
	}
	return opts, f.out.settle(a, onTerminal, inputs...)
}

func (a *app) extractCommand() *cobra.Command {
	var flags sharedFlags
	command := &cobra.Command{
		Use:   "extract TARGET...",
		Short: "Print the links of pages",
		Long: "Extract renders each target, waits until it is ready, and prints its links as requests.\n" +
			"A target is a URL, a saved HTML file, - for standard input, or the folder of a built app.",
		Example: `  yoink-browser extract https://example.com
  yoink-browser extract --xpath '//main//a' --explain https://example.com
  yoink-browser extract --scroll --include '*/p/*' -f urls https://example.com
  yoink-browser extract --base-url https://example.com saved.html`,
		RunE: func(command *cobra.Command, args []string) error { return a.extract(command, args, &flags) },
	}
	flags.define(command, output.LinkFormats, "table on a terminal, else jsonl")
	return command
}

func (a *app) extract(command *cobra.Command, args []string, flags *sharedFlags) error {
	follow, err := flags.links.follow(command.Flags())
	if err != nil {
		return err
	}
	selection, err := a.compile(follow, flags.page.render)
	if err != nil {
		return err
	}
	targets, err := a.gatherTargets(args, flags.urlsFrom)
	if err != nil {
		return err
	}
	var inputs []string
	for _, t := range targets {
		if t.kind == fileTarget {
			inputs = append(inputs, t.name)
		}
	}
	opts, err := flags.loadOptions(a, command, "table", inputs...)
	if err != nil {
		return err
	}
	loader, err := load.New(opts)
	if err != nil {
		return usageError{err}
	}
	defer loader.Close()
	for i, t := range targets {
		// Each target's host is known before any page, since one may lead to another.
		if t.kind == urlTarget && t.err == nil {
			targets[i].name = backstage.Open(loader).Identity().Trust(t.name)
		}
	}
	reader := &targetReader{app: a, loader: loader, selection: selection, flags: flags}
	return flags.out.write(a, func(w io.Writer) error {
		links, err := output.NewLinkWriter(w, flags.out.format, flags.explain)
		if err != nil {
			return err
		}
		summary := newLinkSummary(selection)
		if err := cmp.Or(reader.readAll(command.Context(), targets, links, summary), links.Close()); err != nil {
			return err
		}
		return summary.report(a.log, flags.explain)
	})
}

// readAll reads several targets at once, and writes their links in the targets' order.
func (r *targetReader) readAll(ctx context.Context, targets []target, links output.LinkWriter, summary *linkSummary) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tabs := make(chan struct{}, machine.Concurrency())
	// The others may run ahead of a slow target by this much.
	pending := make(chan chan *targetResult, 16*cap(tabs))
	go func() {
		defer close(pending)
		for i, t := range targets {
			result := make(chan *targetResult, 1)
			if !send(ctx, pending, result) || !send(ctx, tabs, struct{}{}) {
				return
			}
			go func() {
				result <- r.read(ctx, t, i)
				<-tabs
			}()
		}
	}()
	for next := range pending {
		select {
		case <-ctx.Done():
		case result := <-next:
			if ctx.Err() == nil {
				if err := r.deliver(result, links, summary); err != nil {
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

func (r *targetReader) deliver(result *targetResult, links output.LinkWriter, summary *linkSummary) error {
	log, name := r.app.log, result.target.name
	summary.add(result)
	for _, warning := range result.warnings {
		log.Warn(warning, "url", name)
	}
	if result.err != nil {
		log.Error(result.err.Error(), "url", name)
	}
	for _, link := range result.links {
		if link.Reason == "" || r.flags.explain {
			if err := links.Write(link.Request, string(link.Reason)); err != nil {
				return err
			}
		}
	}
	return nil
}
