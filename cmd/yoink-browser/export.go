package main

import (
	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
)

func (a *app) exportCommand() *cobra.Command {
	var out destination
	command := &cobra.Command{
		Use:     "export CHECKPOINT",
		Short:   "Write a checkpoint's pages in any format",
		Example: "  yoink-browser export job.db -o pages.parquet",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := out.settle(a, "urls", args[0]); err != nil {
				return err
			}
			checkpoint, err := crawl.OpenCheckpoint(command.Context(), args[0])
			if err != nil {
				return err
			}
			defer checkpoint.Close()
			return out.writeRecords(a, func(records output.RecordWriter) error {
				for record, err := range checkpoint.Records(command.Context()) {
					if err == nil {
						err = records.Write(record)
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	out.define(command.Flags(), output.RecordFormats, "urls on a terminal, else jsonl")
	return command
}
