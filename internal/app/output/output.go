package output

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
)

// The names that NewLinkWriter and NewRecordWriter take.
var (
	LinkFormats   = []string{"jsonl", "json", "csv", "urls", "table"}
	RecordFormats = []string{"jsonl", "json", "csv", "parquet", "text", "urls", "markdown", "sitemap"}
)

// A LinkWriter writes extracted links. It is not safe for concurrent use.
type LinkWriter interface {
	// Write takes a link and the reason why it was dropped, which is empty for a link that was kept.
	Write(r *extract.Request, dropped string) error
	// Close finishes and flushes the output. It does not close the underlying writer.
	Close() error
}

// A RecordWriter writes a crawl's records. It is not safe for concurrent use.
type RecordWriter interface {
	Write(*crawl.Record) error
	// Close finishes and flushes the output. It does not close the underlying writer.
	Close() error
}

const bufferSize = 64 << 10

// NewLinkWriter returns a buffered writer. Unless explain is set, it leaves dropped links out.
func NewLinkWriter(w io.Writer, format string, explain bool) (LinkWriter, error) {
	links := &bufferedLinks{out: bufio.NewWriterSize(w, bufferSize), explain: explain}
	switch format {
	case "jsonl", "json":
		links.format = jsonLinks{newJSONStream(links.out, format == "json")}
	case "csv":
		links.format = newCSVLinks(links.out, explain)
	case "urls":
		links.format = urlLinks{links.out}
	case "table":
		links.format = &table{out: links.out}
	default:
		return nil, unknownFormat(format, LinkFormats)
	}
	return links, nil
}

// NewRecordWriter returns a writer that hands each record to w at once, so that a full disk or a closed pipe shows
// on that Write. Parquet writes a row group at a time, and a sitemap is written at the end.
func NewRecordWriter(w io.Writer, format string) (RecordWriter, error) {
	return Layout{}.NewRecordWriter(w, format)
}

// A Layout shapes the formats that are tables.
type Layout struct {
	// Columns replaces the columns of CSV and Parquet. Each is a field of the record, or a path into one, such as data.price.
	Columns []string
	// RowOrder has the columns of the rows that come first.
	RowOrder []string
	// Excel writes CSV with a byte order mark, CRLF, and no cell longer than Excel holds.
	Excel bool
}

// Validate returns the error that NewRecordWriter would give.
func (l Layout) Validate(format string) error {
	switch {
	case format == TableFormat:
	case !slices.Contains(RecordFormats, format):
		return unknownFormat(format, RecordFormats)
	case l.Excel && format != "csv":
		return fmt.Errorf("--excel needs the format csv, not %s", format)
	case len(l.Columns) > 0 && format != "csv" && format != "parquet":
		return fmt.Errorf("--columns needs the format csv or parquet, not %s", format)
	}
	_, err := parseColumns(l.Columns)
	return err
}

// NewRecordWriter is the function of that name, with a layout. Parquet with Columns writes nothing until Close,
// since a column's type depends on all its values.
func (l Layout) NewRecordWriter(w io.Writer, format string) (RecordWriter, error) {
	if err := l.Validate(format); err != nil {
		return nil, err
	}
	columns, err := parseColumns(l.Columns)
	if err != nil {
		return nil, err
	}
	if len(columns) > 0 {
		return l.newLines(w, format, columns), nil
	}
	records := &flushedRecords{out: bufio.NewWriterSize(w, bufferSize)}
	switch format {
	case "jsonl", "json":
		records.format = jsonRecords{newJSONStream(records.out, format == "json")}
	case "csv":
		records.format = csvRecords{newSheet(records.out, recordColumns, l.Excel)}
	case "markdown":
		records.format = &markdownRecords{out: records.out}
	case "sitemap":
		return NewSitemap(w, SitemapOptions{})
	case "text":
		records.format = textRecords{records.out}
	case "urls":
		records.format = urlRecords{records.out}
	case "parquet":
		return newParquetRecords(w), nil
	}
	return records, nil
}

func unknownFormat(format string, choices []string) error {
	return fmt.Errorf("%q is not a format: choose from %s", format, strings.Join(choices, ", "))
}

type bufferedLinks struct {
	format  LinkWriter
	out     *bufio.Writer
	explain bool
}

func (b *bufferedLinks) Write(r *extract.Request, dropped string) error {
	if dropped != "" && !b.explain {
		return nil
	}
	return b.format.Write(r, dropped)
}

func (b *bufferedLinks) Close() error { return flushUnless(b.format.Close(), b.out) }

type flushedRecords struct {
	format RecordWriter
	out    *bufio.Writer
}

func (f *flushedRecords) Write(r *crawl.Record) error { return flushUnless(f.format.Write(r), f.out) }

func (f *flushedRecords) Close() error { return flushUnless(f.format.Close(), f.out) }

func flushUnless(err error, out *bufio.Writer) error {
	if err != nil {
		return err
	}
	return out.Flush()
}
