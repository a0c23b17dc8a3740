package main

import (
	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/internal/app/extractjob"
	"github.com/yoink-browser/yoink/internal/app/output"
)

func (a *app) extractCommand() *cobra.Command {
	var flags runFlags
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
	flags.define(command, output.LinkFormats, "table")
	return command
}

func (a *app) extract(command *cobra.Command, args []string, f *runFlags) (err error) {
	opts := extractjob.Options{Stdin: a.stdin, Explain: f.explain, ScreenshotPath: f.screenshot, Strict: f.strict}
	if opts.Follow, err = f.links.follow(command.Flags()); err != nil {
		return err
	}
	if opts.Load, err = f.page.options(a.console.Log); err != nil {
		return err
	}
	if opts.Targets, err = f.targets(a, args); err != nil {
		return err
	}
	out, err := f.destination(command.Context(), a, savedPages(opts.Targets)...)
	if err != nil {
		return err
	}
	work, err := extractjob.New(opts, a.console)
	if err != nil {
		return err
	}
	defer work.Close()
	return work.Run(command.Context(), out)
}
