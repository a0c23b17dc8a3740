package destination

import (
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
)

const markdownFormat = "markdown"

// namesFolder reports whether the output is to be a folder of Markdown files.
func namesFolder(opts Options) bool {
	if opts.Path == "" || !slices.Contains(opts.Formats, markdownFormat) {
		return false
	}
	info, err := os.Stat(opts.Path)
	return os.IsPathSeparator(opts.Path[len(opts.Path)-1]) || opts.Format == markdownFormat && err == nil && info.IsDir()
}

// NeedsMarkdown reports whether the output shows the records' Markdown, and so would be empty without it.
func (d *Destination) NeedsMarkdown() bool {
	return d.format == markdownFormat || slices.ContainsFunc(d.layout.Columns, func(column string) bool { return strings.TrimSpace(column) == "markdown" })
}

// A markdownWatch warns if pages were written and none had Markdown, as those of a crawl that did not ask for it.
type markdownWatch struct {
	output.RecordWriter
	log              *slog.Logger
	sawText, sawSome bool
}

func (w *markdownWatch) Write(record *crawl.Record) error {
	w.sawText, w.sawSome = w.sawText || record.Error == "" && record.Text != "", w.sawSome || record.Markdown != ""
	return w.RecordWriter.Write(record)
}

func (w *markdownWatch) Close() error {
	if w.sawText && !w.sawSome {
		w.log.Warn("no page has Markdown: a checkpoint keeps it only if its crawl had --markdown")
	}
	return w.RecordWriter.Close()
}
