package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/yoink-browser/yoink/internal/web/folder"
)

// serveDemoCommand lets the image serve the demo app with no web server in it. It is no part of the interface.
func (a *app) serveDemoCommand() *cobra.Command {
	server := &http.Server{ReadHeaderTimeout: time.Minute}
	command := &cobra.Command{
		Use: "serve-demo FOLDER", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			files, err := folder.Serve(args[0], "")
			if err != nil {
				return err
			}
			defer files.Close()
			server.Handler = files
			defer context.AfterFunc(command.Context(), func() { _ = server.Close() })()
			if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		},
	}
	command.Flags().StringVar(&server.Addr, "listen", "127.0.0.1:8080", "the `address` to listen on")
	return command
}
