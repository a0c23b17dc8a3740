package main

import (
	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/internal/app/service/mcptools"
)

func (a *app) mcpCommand() *cobra.Command {
	var flags serviceFlags
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Offer tools to an agent, over MCP on standard input and output",
		Long:    "Mcp offers the tools scrape, extract_links, extract_rows, crawl and check. An MCP client starts it, and it ends with its input.",
		Example: "  yoink-browser mcp\n  yoink-browser mcp --allow-private",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := flags.start(a)
			if err != nil {
				return err
			}
			defer s.Close()
			return mcptools.New(s, command.Root().Version).Run(command.Context(), a.stdin, a.stdout)
		},
	}
	flags.define(command)
	return command
}
