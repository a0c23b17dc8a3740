package main

import (
	"bufio"

	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/target"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

func (a *app) loginCommand() *cobra.Command {
	var page pageFlags
	var path string
	command := &cobra.Command{
		Use:   "login URL",
		Short: "Sign in by hand, and save the login for --storage-state",
		Long: "Login opens a visible browser. Sign in there, then close its window or press Enter here.\n" +
			"The cookies and local storage go to a file that only you can read.",
		Example: "  yoink-browser login https://example.com -o state.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			start := target.Parse(args[0])
			if start.Kind != target.URL || start.Err != nil {
				return usage.Errorf("%s is not a web address: name the page to sign in on", args[0])
			}
			if err := destination.CheckWritable("-o", path); err != nil {
				return err
			}
			entered := make(chan struct{})
			go func() {
				// The end of the input is no Enter: there may be no terminal.
				if _, err := bufio.NewReader(a.stdin).ReadString('\n'); err == nil {
					close(entered)
				}
			}()
			a.console.Log.Info("Sign in, then close the browser's window or press Enter here.")
			if err := browser.Login(command.Context(), page.browser, start.Name, path, entered); err != nil {
				return err
			}
			a.console.Log.Info("Saved. Use it with --storage-state " + path)
			return nil
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "state.json", "the `file` to save the login in")
	page.defineProxy(command)
	page.defineUserAgentAndTLS(command)
	page.defineBrowserProgram(command)
	return command
}
