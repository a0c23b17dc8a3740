package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/crawljob"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

func (a *app) workerCommand() *cobra.Command {
	var page pageFlags
	var opts crawljob.WorkerOptions
	command := &cobra.Command{
		Use:   "worker --checkpoint postgres://…",
		Short: "Join a crawl that is kept in PostgreSQL",
		Long: "Worker loads pages for each crawl in the database in turn, with that crawl's options, until none has work left.\n" +
			"The database holds no cookie, header, proxy or login, so give each worker its own.",
		Example: "  yoink-browser worker --checkpoint postgres://yoink@localhost/crawl",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if opts.Crawl.Load, err = page.options(a.console.Log); err != nil {
				return err
			}
			if opts.Crawl.Login, err = a.job.Login(a.lookupEnv); err != nil {
				return usage.Wrap(err)
			}
			return crawljob.Work(command.Context(), opts, a.console)
		},
	}
	inGroup(command, "State", func(flags *pflag.FlagSet) {
		flags.StringVar(&opts.Crawl.Checkpoint, "checkpoint", "", "the postgres:// `URL` that crawl was given")
		flags.StringVar(&opts.Crawl.Name, "name", "", "serve only the crawl with this `name` (default each in turn)")
		flags.BoolVar(&opts.Stay, "stay", false, "when no crawl has work left, wait for the next")
	})
	defineConcurrency(command, &opts.Crawl.Concurrency)
	defineMaxTime(command, &opts.Crawl.MaxTime)
	defineMetrics(command, &opts.MetricsAddr)
	page.defineSecrets(command)
	page.defineBrowser(command)
	return command
}
