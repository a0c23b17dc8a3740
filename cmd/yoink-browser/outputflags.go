package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/destination"
)

// outputFlags are --format and --output.
type outputFlags struct{ destination.Options }

func (f *outputFlags) define(flags *pflag.FlagSet, formats []string, onTerminal string) {
	f.Formats, f.TerminalFormat = formats, onTerminal
	flags.VarP(newChoice(&f.Format, "", formats...), "format", "f", strings.Join(formats, ", ")+" (default "+onTerminal+" on a terminal, else jsonl)")
	flags.StringVarP(&f.Path, "output", "o", "", "write to this `file`; .json, .csv or .parquet also chooses the format")
}

func (f *outputFlags) destination(a *app, inputs ...string) (*destination.Destination, error) {
	f.Stdout, f.Inputs = a.stdout, inputs
	return destination.New(f.Options, a.console)
}
