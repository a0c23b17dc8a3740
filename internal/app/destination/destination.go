// Package destination opens the file or stream that a command's results go to.
package destination

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/s3"
)

// Options are what the user asked for, and what the command can give.
type Options struct {
	// Path is a file, or with a slash at its end a folder for Markdown. It may be an s3:// URL. Empty or - means Stdout.
	Path string
	// Format, if empty, comes from Path's extension, else is TerminalFormat on a terminal, else jsonl.
	Format, TerminalFormat string
	// Formats are those that the results can be written in.
	Formats []string
	// Inputs are the files that the run reads, and so must not write over.
	Inputs []string
	Stdout io.Writer
	// Layout makes CSV the default format.
	Layout output.Layout
	// Stored is set for the records of an earlier crawl, which may not have asked for Markdown.
	Stored bool
}

// A Destination is where results go, and in what format.
type Destination struct {
	// KeepFragments gives each fragment of a URL a file of its own in a folder.
	KeepFragments bool
	// DoubtsLosses fails a run in which the pages of the earlier output have mostly stopped working.
	DoubtsLosses bool

	path, format string
	layout       output.Layout
	stored       bool
	isFolder     bool
	// isTerminalDefault is set if nobody has chosen the format.
	isTerminalDefault bool
	// object or folder is set for a path in S3.
	object *s3.Object
	folder *s3.Folder
	// stdout is nil for a file.
	stdout io.Writer
	log    *slog.Logger
}

// New chooses the format and checks the path. It does not touch the file or object.
func New(ctx context.Context, opts Options, messages *console.Console) (*Destination, error) {
	hasLayout := opts.Layout.Excel || len(opts.Layout.Columns) > 0
	if hasLayout && opts.Format == "" && filepath.Ext(opts.Path) == "" && !namesFolder(opts) {
		opts.Format = "csv"
	}
	d, err := choose(opts, messages)
	if err != nil {
		return nil, err
	}
	if d.layout, d.stored, d.log = opts.Layout, opts.Stored, messages.Log; hasLayout {
		if err := d.layout.Validate(d.format); err != nil {
			return nil, usage.Wrap(err)
		}
	}
	return d, d.check(ctx, "-o", opts.Inputs)
}

// NewFile returns the destination of a flag that names one file, for Write.
func NewFile(ctx context.Context, flag, path string, inputs []string, messages *console.Console) (*Destination, error) {
	d := &Destination{path: path, log: messages.Log}
	return d, d.check(ctx, flag, inputs)
}

func (d *Destination) check(ctx context.Context, flag string, inputs []string) error {
	switch {
	case s3.IsURL(d.path):
		return d.openS3(ctx, flag, inputs)
	case d.stdout != nil || d.isFolder:
		return nil
	}
	return CheckWritable(flag, d.path, inputs...)
}

func choose(opts Options, messages *console.Console) (*Destination, error) {
	if namesFolder(opts) {
		if format := cmp.Or(opts.Format, markdownFormat); format != markdownFormat {
			return nil, usage.Errorf("-o %s is a folder, which takes Markdown: name a file in it for %s", opts.Path, format)
		}
		if info, err := os.Stat(filepath.Clean(opts.Path)); err == nil && !info.IsDir() {
			return nil, usage.Errorf("-o %s: there is a file of that name", opts.Path)
		}
		return &Destination{path: opts.Path, format: markdownFormat, isFolder: true}, nil
	}
	if opts.Path != "" && opts.Path != "-" {
		format, err := fileFormat(opts)
		if err != nil {
			return nil, err
		}
		return &Destination{path: opts.Path, format: format}, nil
	}
	if !console.IsTerminal(opts.Stdout) {
		return &Destination{format: cmp.Or(opts.Format, "jsonl"), stdout: opts.Stdout}, nil
	}
	if opts.Format == "parquet" {
		return nil, usage.Errorf("parquet is not for a terminal: add -o pages.parquet")
	}
	return &Destination{format: cmp.Or(opts.Format, opts.TerminalFormat), stdout: messages.Share(opts.Stdout), isTerminalDefault: opts.Format == ""}, nil
}

// IsFolder reports whether each page gets a file of its own.
func (d *Destination) IsFolder() bool { return d.isFolder }

// Format returns the one that was chosen.
func (d *Destination) Format() string { return d.format }

// Columns returns those that were chosen.
func (d *Destination) Columns() []string { return d.layout.Columns }

// WriteRecords opens the destination for the length of use. It finishes the format even if use fails, so that what was
// written can be read. But an earlier output is then kept, and this run's is left beside it.
func (d *Destination) WriteRecords(ctx context.Context, use func(output.RecordWriter) error) error {
	write := func(records output.RecordWriter, end *ending) error {
		if d.stored && d.NeedsMarkdown() {
			records = &markdownWatch{RecordWriter: records, log: d.log}
		}
		watch := &recordWatch{RecordWriter: records, destination: d}
		defer watch.close()
		err := use(watch)
		if err == nil {
			err = watch.findLosses(ctx)
		}
		end.note(err)
		end.isBroken = end.isBroken || d.format == sitemapFormat && watch.worked == 0
		end.isEmpty = end.isEmpty || watch.count == 0
		closeErr := records.Close()
		end.note(closeErr)
		return cmp.Or(err, closeErr)
	}
	if d.isFolder {
		return d.writeFolder(ctx, write)
	}
	return d.open(ctx, func(out *sink) error {
		records, err := d.newRecordWriter(ctx, out)
		if err != nil {
			return err
		}
		return write(records, &out.ending)
	})
}

func (d *Destination) newRecordWriter(ctx context.Context, out *sink) (output.RecordWriter, error) {
	if d.format == sitemapFormat {
		return d.newSitemap(ctx, out)
	}
	return d.layout.NewRecordWriter(out, d.format)
}

// WriteLinks is WriteRecords for links. Dropped ones are written only with explain.
func (d *Destination) WriteLinks(ctx context.Context, explain bool, use func(output.LinkWriter) error) error {
	return d.open(ctx, func(out *sink) error {
		links, err := output.NewLinkWriter(out, d.format, explain)
		if err != nil {
			return err
		}
		return cmp.Or(use(links), links.Close())
	})
}

// Write opens a destination that is no folder for the length of use. If use fails, an earlier output is kept.
func (d *Destination) Write(ctx context.Context, use func(io.Writer) error) error {
	return d.open(ctx, func(out *sink) error { return use(out) })
}

func (d *Destination) open(ctx context.Context, use func(*sink) error) error {
	noting := func(out *sink) error {
		err := use(out)
		out.note(err)
		out.isEmpty = out.isEmpty || out.written == 0
		return err
	}
	switch {
	case d.stdout != nil:
		return use(&sink{out: d.stdout})
	case d.object != nil:
		return d.writeObject(ctx, noting)
	}
	return d.writeFile(ctx, noting)
}
