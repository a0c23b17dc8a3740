package main

import (
	"cmp"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// version is set by `make dist`.
var version string

// An app is one run of the command.
type app struct {
	process
	console *console.Console
	job     *job.File
	// started is set once the command line has been accepted.
	started bool

	jobPath   string
	quiet     bool
	logFormat string
}

func newApp(p process) *app {
	return &app{process: p, console: console.New(p.stderr, console.Options{})}
}

// openConsole applies --quiet and --log-format.
func (a *app) openConsole() {
	a.console = console.New(a.stderr, console.Options{JSON: a.logFormat == "json", Quiet: a.quiet})
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "yoink-browser",
		Short: "Extract the links and content of JavaScript-heavy pages, and crawl whole sites",
		Long: "yoink-browser renders a page, waits until it is ready, and turns its links into requests.\n\n" +
			"Every flag is also a key in --config job.yaml and a variable: --max-pages is max-pages and YOINK_MAX_PAGES.",
		Example: "  yoink-browser extract https://example.com\n  yoink-browser scrape https://example.com\n  yoink-browser crawl https://example.com -o pages.jsonl",
		Version: cmp.Or(version, moduleVersion()), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: a.applySettings,
	}
	root.SetFlagErrorFunc(suggestFlag)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.jobPath, "config", "", "a YAML job `file`, whose keys are these flags")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print nothing but errors to standard error")
	flags.Var(newChoice(&a.logFormat, "text", "text", "json"), "log-format", "how to write to standard error: text or json")
	root.AddCommand(a.extractCommand(), a.scrapeCommand(), a.crawlCommand(), a.checkCommand(), a.workerCommand(), a.exportCommand(), a.statsCommand(), a.loginCommand(), a.serveCommand(), a.mcpCommand(), a.serveDemoCommand())
	for _, command := range append(root.Commands(), root) {
		completeChoices(command)
	}
	groupFlagsInHelp(root)
	return root
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// applySettings fills in flags from variables and the job file.
func (a *app) applySettings(command *cobra.Command, _ []string) error {
	root := command.Root()
	known := func(key string) bool {
		return root.PersistentFlags().Lookup(key) != nil ||
			slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return !c.Hidden && c.Flags().Lookup(key) != nil })
	}
	file, err := job.Apply(command.Flags(), known, a.lookupEnv)
	a.job, a.started = file, true
	a.openConsole()
	if err != nil {
		return usage.Wrap(err)
	}
	return nil
}
