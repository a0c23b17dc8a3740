// Command yoink-browser extracts the links of JavaScript-heavy pages, and crawls whole sites.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

const (
	exitFailed = 1
	exitUsage  = 2
	// exitSignal plus a signal's number is how shells report it.
	exitSignal = 128
)

// A process is all that the command takes from its surroundings, so that tests can call it.
type process struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	lookupEnv      func(string) (string, bool)
}

type interruption struct{ signal syscall.Signal }

func (i interruption) Error() string { return "interrupted" }

func main() {
	ctx, interrupt := context.WithCancelCause(context.Background())
	// With a listener, a closed pipe is an error from Write, and we still get to tidy up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		interrupt(interruption{(<-signals).(syscall.Signal)})
		os.Exit(exitSignal + int((<-signals).(syscall.Signal)))
	}()
	os.Exit(run(ctx, os.Args[1:], process{os.Stdin, os.Stdout, os.Stderr, os.LookupEnv}))
}

// run returns the exit status.
func run(ctx context.Context, args []string, p process) int {
	p.stdin = console.InterruptibleReader(ctx, p.stdin)
	p.stdout, p.stderr = console.InterruptibleWriter(ctx, p.stdout), console.InterruptibleWriter(ctx, p.stderr)
	a := newApp(p)
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if stopped, is := errors.AsType[interruption](context.Cause(ctx)); is && err != nil {
		return exitSignal + int(stopped.signal)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, syscall.EPIPE):
		return exitSignal + int(syscall.SIGPIPE)
	case errors.Is(err, console.ErrReported):
		return exitFailed
	case !a.started:
		a.openConsole()
		a.console.Log.Error(fmt.Sprintf("%v\nSee `%s --help`.", err, command.CommandPath()))
		return exitUsage
	}
	a.console.Log.Error(err.Error())
	if usage.Is(err) {
		return exitUsage
	}
	return exitFailed
}
