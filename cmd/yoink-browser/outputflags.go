package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/destination"
)

// outputFlags say where results go, and in what form.
type outputFlags struct{ destination.Options }

func (f *outputFlags) define(flags *pflag.FlagSet, formats []string, onTerminal string) {
	f.Formats, f.TerminalFormat = formats, onTerminal
	flags.VarP(newChoice(&f.Format, "", formats...), "format", "f", strings.Join(formats, ", ")+" (default "+onTerminal+" on a terminal, else jsonl)")
	if !slices.Contains(formats, "markdown") {
		flags.StringVarP(&f.Path, "output", "o", "", "write to this `file` or s3:// URL; .json or .csv also chooses the format")
		return
	}
	flags.StringVarP(&f.Path, "output", "o", "", "write to this `file` or s3:// URL; .json, .csv, .parquet, .md or .xml also chooses the format, and FOLDER/ gets a Markdown file for each page")
	flags.StringSliceVar(&f.Layout.Columns, "columns", nil, "the `columns` of CSV or Parquet, such as url,data.price")
	flags.BoolVar(&f.Layout.Excel, "excel", false, "write CSV as Excel needs it, with a byte order mark and CRLF")
}

func (f *outputFlags) destination(ctx context.Context, a *app, inputs ...string) (*destination.Destination, error) {
	f.Stdout, f.Inputs = a.stdout, inputs
	return destination.New(ctx, f.Options, a.console)
}
