package main

import (
	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/results"
)

func (a *app) statsCommand() *cobra.Command {
	var htmlPath, name string
	command := &cobra.Command{
		Use:     "stats FILE",
		Short:   "Count the pages of a checkpoint or of JSON lines",
		Example: "  yoink-browser stats pages.jsonl --html report.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			var report *destination.Destination
			if htmlPath != "" {
				if report, err = destination.NewFile(command.Context(), "--html", htmlPath, args, a.console); err != nil {
					return err
				}
			}
			stats, err := results.Stats(command.Context(), args[0], name)
			if err != nil {
				return err
			}
			if err := stats.WriteText(a.stdout); err != nil || htmlPath == "" {
				return err
			}
			return report.Write(command.Context(), stats.WriteHTML)
		},
	}
	command.Flags().StringVar(&htmlPath, "html", "", "also write a report to this `file`, with the site's tree and its broken links")
	defineName(command.Flags(), &name)
	return command
}
