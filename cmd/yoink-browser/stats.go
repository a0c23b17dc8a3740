package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/report"
)

func (a *app) statsCommand() *cobra.Command {
	var htmlPath string
	command := &cobra.Command{
		Use:     "stats FILE",
		Short:   "Count the pages of a checkpoint or of JSON lines",
		Example: "  yoink-browser stats pages.jsonl --html report.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if htmlPath != "" {
				if err := checkWritable("--html", htmlPath, args[0]); err != nil {
					return err
				}
			}
			stats, err := gatherStats(command.Context(), args[0])
			if err != nil {
				return err
			}
			if err := stats.WriteText(a.stdout); err != nil || htmlPath == "" {
				return err
			}
			file, err := os.Create(htmlPath)
			if err != nil {
				return err
			}
			return errors.Join(stats.WriteHTML(file), file.Close())
		},
	}
	command.Flags().StringVar(&htmlPath, "html", "", "also write a report to this `file`, with the site's tree and its broken links")
	return command
}

// sqliteMagic starts every checkpoint file.
const sqliteMagic = "SQLite format 3\x00"

func gatherStats(ctx context.Context, source string) (*report.Stats, error) {
	if isDatabaseURL(source) {
		return checkpointStats(ctx, source)
	}
	file, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, usagef("%s is not a file: stats reads its input twice, so save it first", source)
	}
	start := make([]byte, len(sqliteMagic))
	if _, err := io.ReadFull(file, start); err == nil && string(start) == sqliteMagic {
		return checkpointStats(ctx, source)
	}
	stats, err := report.Gather(func(yield func(*crawl.Record, error) bool) {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			yield(nil, err)
			return
		}
		for record, err := range output.ReadRecords(file) {
			if !yield(record, cmp.Or(err, context.Cause(ctx))) {
				return
			}
		}
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return stats, nil
}

func checkpointStats(ctx context.Context, source string) (*report.Stats, error) {
	checkpoint, err := crawl.OpenCheckpoint(ctx, source)
	if err != nil {
		return nil, err
	}
	defer checkpoint.Close()
	counts, err := checkpoint.Counts(ctx)
	if err != nil {
		return nil, err
	}
	return report.Gather(checkpoint.Records(ctx), counts.Dropped)
}
