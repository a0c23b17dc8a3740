package main

import (
	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/results"
)

func (a *app) exportCommand() *cobra.Command {
	flags := outputFlags{destination.Options{Stored: true}}
	var name string
	command := &cobra.Command{
		Use:     "export FILE",
		Short:   "Write the pages of a checkpoint or of JSON lines in any format",
		Example: "  yoink-browser export job.db -o pages.parquet\n  yoink-browser export pages.jsonl -o sitemap.xml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			out, err := flags.destination(command.Context(), a, args[0])
			if err != nil {
				return err
			}
			return results.Export(command.Context(), args[0], name, out)
		},
	}
	flags.define(command.Flags(), output.RecordFormats, "urls")
	defineName(command.Flags(), &name)
	return command
}
