package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/output"
)

// A destination is where results go, and in what format.
type destination struct {
	path, format string
	formats      []string
}

func (d *destination) define(flags *pflag.FlagSet, formats []string, defaults string) {
	d.formats = formats
	flags.VarP(newChoice(&d.format, "", formats...), "format", "f", strings.Join(formats, ", ")+" (default "+defaults+")")
	flags.StringVarP(&d.path, "output", "o", "", "write to this `file`; .json, .csv or .parquet also chooses the format")
}

func (d *destination) isStdout() bool { return d.path == "" || d.path == "-" }

// settle chooses the format, and refuses to write over one of the inputs.
func (d *destination) settle(a *app, onTerminal string, inputs ...string) error {
	if d.isStdout() {
		if isTerminal(a.stdout) {
			d.format = cmp.Or(d.format, onTerminal)
			if d.format == "parquet" {
				return usagef("parquet is not for a terminal: add -o pages.parquet")
			}
		}
	} else if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(d.path), ".")); slices.Contains([]string{"json", "csv", "parquet"}, extension) {
		if d.format == "" && !slices.Contains(d.formats, extension) {
			return usagef("-o %s: links can't be written as %s; choose one of %s", d.path, extension, strings.Join(d.formats, ", "))
		}
		d.format = cmp.Or(d.format, extension)
	}
	d.format = cmp.Or(d.format, "jsonl")
	if d.isStdout() {
		return nil
	}
	return checkWritable("-o", d.path, inputs...)
}

// checkWritable finds out early, and without touching the file, what would fail or be lost at the end.
func checkWritable(flag, path string, inputs ...string) error {
	if dir, err := os.Stat(filepath.Dir(path)); err != nil || !dir.IsDir() {
		return usagef("%s %s: there is no folder %s", flag, path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if err == nil && existing.IsDir() {
		return usagef("%s %s is a folder: name a file in it", flag, path)
	}
	for _, input := range inputs {
		info, inputErr := os.Stat(input)
		if input != "" && filepath.Clean(input) == filepath.Clean(path) || err == nil && inputErr == nil && os.SameFile(info, existing) {
			return usagef("%s %s would write over a file that this run reads: name another", flag, path)
		}
	}
	return nil
}

// write opens the destination for the length of use.
func (d *destination) write(a *app, use func(io.Writer) error) error {
	switch {
	case !d.isStdout():
	case isTerminal(a.stdout):
		return use(writerFunc(func(text []byte) (int, error) { return a.console.writeTo(a.stdout, text) }))
	default:
		return use(a.stdout)
	}
	file, err := os.Create(d.path)
	if err != nil {
		return usagef("-o: %w", err)
	}
	return errors.Join(use(file), file.Close())
}

// writeRecords finishes the format even if use fails, so that what was written can be read.
func (d *destination) writeRecords(a *app, use func(output.RecordWriter) error) error {
	return d.write(a, func(w io.Writer) error {
		records, err := output.NewRecordWriter(w, d.format)
		if err != nil {
			return err
		}
		return cmp.Or(use(records), records.Close())
	})
}
