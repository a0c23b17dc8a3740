package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// serviceFlags are those that serve and mcp share.
type serviceFlags struct {
	options service.Options
	page    pageFlags
}

func (f *serviceFlags) define(command *cobra.Command) {
	f.page.maxPageSize = service.DefaultMaxPageSize
	inGroup(command, "Service", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.options.AllowPrivate, "allow-private", false, "let callers, and the pages that they name, reach loopback and private addresses")
		flags.IntVarP(&f.options.Concurrency, "concurrency", "c", 0, "the most scrapes at once, and the most pages at once in each crawl (default 4 for each core)")
		flags.Var(&f.page.maxPageSize, "max-page-size", "the largest document to read, decoded")
	})
	f.page.defineBrowserProgram(command)
}

func (f *serviceFlags) start(a *app) (*service.Service, error) {
	opts := f.options
	if opts.Concurrency < 0 {
		return nil, usage.Errorf("--concurrency %d is negative: 0 fits it to the machine", opts.Concurrency)
	}
	opts.BrowserPath, opts.BrowserArgs, opts.MaxPageSize, opts.Log = f.page.browser.Path, f.page.browser.Args, int64(f.page.maxPageSize), a.console.Log
	s, err := service.New(opts)
	if err != nil {
		return nil, usage.Wrap(err)
	}
	return s, nil
}
