// Package destination opens the file or stream that a command's results go to.
package destination

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// Options are what the user asked for, and what the command can give.
type Options struct {
	// Path is a file. Empty or - means Stdout.
	Path string
	// Format, if empty, comes from Path's extension, else is TerminalFormat on a terminal, else jsonl.
	Format, TerminalFormat string
	// Formats are those that the results can be written in.
	Formats []string
	// Inputs are the files that the run reads, and so must not write over.
	Inputs []string
	Stdout io.Writer
}

// A Destination is where results go, and in what format.
type Destination struct {
	path, format string
	// stdout is nil for a file.
	stdout io.Writer
}

// New chooses the format and checks the path. It does not touch the file.
func New(opts Options, messages *console.Console) (*Destination, error) {
	if opts.Path != "" && opts.Path != "-" {
		format, err := fileFormat(opts, messages.Log)
		if err != nil {
			return nil, err
		}
		return &Destination{path: opts.Path, format: format}, CheckWritable("-o", opts.Path, opts.Inputs...)
	}
	if !console.IsTerminal(opts.Stdout) {
		return &Destination{format: cmp.Or(opts.Format, "jsonl"), stdout: opts.Stdout}, nil
	}
	if opts.Format == "parquet" {
		return nil, usage.Errorf("parquet is not for a terminal: add -o pages.parquet")
	}
	return &Destination{format: cmp.Or(opts.Format, opts.TerminalFormat), stdout: messages.Share(opts.Stdout)}, nil
}

// WriteRecords opens the destination for the length of use. It finishes the format even if use fails,
// so that what was written can be read.
func (d *Destination) WriteRecords(ctx context.Context, use func(output.RecordWriter) error) error {
	return d.open(ctx, func(w io.Writer) error {
		records, err := output.NewRecordWriter(w, d.format)
		if err != nil {
			return err
		}
		return cmp.Or(use(records), records.Close())
	})
}

// WriteLinks is WriteRecords for links. Dropped ones are written only with explain.
func (d *Destination) WriteLinks(ctx context.Context, explain bool, use func(output.LinkWriter) error) error {
	return d.open(ctx, func(w io.Writer) error {
		links, err := output.NewLinkWriter(w, d.format, explain)
		if err != nil {
			return err
		}
		return cmp.Or(use(links), links.Close())
	})
}

func (d *Destination) open(ctx context.Context, use func(io.Writer) error) error {
	if d.stdout != nil {
		return use(d.stdout)
	}
	file, err := create(ctx, d.path)
	if err != nil {
		return usage.Errorf("-o: %w", err)
	}
	return errors.Join(use(console.InterruptibleWriter(ctx, file)), file.Close())
}

// create stops waiting when ctx ends, since opening a named pipe waits for its reader.
func create(ctx context.Context, path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return os.Create(path)
	}
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
