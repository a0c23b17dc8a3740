package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/crawljob"
	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/results"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// sinceFlags compare a crawl with an earlier one.
type sinceFlags struct {
	location                string
	changedOnly, acceptGone bool
}

func (f *sinceFlags) define(command *cobra.Command) {
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.location, "since", "", "say what has changed since the crawl in this checkpoint or JSON lines `file`, which may be an s3:// URL")
		flags.BoolVar(&f.changedOnly, "changed-only", false, "with --since, leave out the pages that are the same")
		flags.BoolVar(&f.acceptGone, "accept-gone", false, "believe a run in which most of the earlier pages have failed")
	})
}

// applyTo opens the earlier crawl. Call done once the job has read it.
func (f *sinceFlags) applyTo(ctx context.Context, opts *crawljob.Options, out *destination.Destination) (done func(), err error) {
	opts.Crawl.AcceptGone, out.DoubtsLosses = f.acceptGone, !f.acceptGone && f.location == ""
	switch {
	case f.location == "" && f.changedOnly:
		return nil, usage.Errorf("--changed-only needs --since, to say what to compare with")
	case f.location == "":
		return func() {}, nil
	case f.location == opts.Crawl.Checkpoint:
		return nil, usage.Errorf("--since and --checkpoint are the same: give this crawl a checkpoint of its own")
	case f.changedOnly && out.Format() == "sitemap":
		return nil, usage.Errorf("a sitemap lists every page, so it can't go with --changed-only")
	}
	name := ""
	// This crawl's checkpoint is never a database, so a name is the earlier one's.
	if results.IsDatabaseURL(f.location) {
		name, opts.Crawl.Name = opts.Crawl.Name, ""
	}
	earlier, err := results.Open(ctx, f.location, name)
	if err != nil {
		return nil, usage.Errorf("--since: %w", err)
	}
	// A folder's files are written only where they differ, and its index needs every page.
	opts.Crawl.Since, opts.ChangedOnly = earlier.Records(ctx), f.changedOnly && !out.IsFolder()
	return earlier.Close, nil
}
