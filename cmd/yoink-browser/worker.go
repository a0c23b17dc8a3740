package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/crawljob"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

func (a *app) workerCommand() *cobra.Command {
	var page pageFlags
	var opts crawl.Options
	command := &cobra.Command{
		Use:   "worker --checkpoint postgres://…",
		Short: "Join a crawl that is kept in PostgreSQL",
		Long: "Worker loads pages for the crawl in the database, with that crawl's options, and ends with it.\n" +
			"The database holds no cookie, header, proxy or login, so give each worker its own.",
		Example: "  yoink-browser worker --checkpoint postgres://yoink@localhost/crawl",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if opts.Load, err = page.options(); err != nil {
				return err
			}
			if opts.Login, err = a.job.Login(a.lookupEnv); err != nil {
				return usage.Wrap(err)
			}
			return crawljob.Work(command.Context(), opts, a.console)
		},
	}
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(&opts.Checkpoint, "checkpoint", "", "the postgres:// `URL` that crawl was given")
	})
	defineConcurrency(command, &opts.Concurrency)
	page.defineSecrets(command)
	page.defineBrowser(command)
	return command
}
