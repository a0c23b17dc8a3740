package output

import (
	"io"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/yoink-browser/yoink/crawl"
)

// A row group is held in memory, and ends at whichever of these comes first.
const (
	rowGroupRows  = 50_000
	rowGroupBytes = 32 << 20
)

// An optional column is null where the value is empty.
type parquetRow struct {
	URL          string            `parquet:"url"`
	FinalURL     string            `parquet:"final_url"`
	StatusCode   int32             `parquet:"status_code"`
	Title        string            `parquet:"title"`
	Text         string            `parquet:"text"`
	Links        []string          `parquet:"links,list"`
	Metadata     map[string]string `parquet:"metadata"`
	Depth        int32             `parquet:"depth"`
	CrawledAt    time.Time         `parquet:"crawled_at,timestamp(microsecond)"`
	Label        string            `parquet:"label,dict"`
	UserData     string            `parquet:"user_data,optional,json"`
	Source       string            `parquet:"source"`
	Rendered     string            `parquet:"rendered,dict"`
	Error        string            `parquet:"error,optional"`
	Data         string            `parquet:"data,optional,json"`
	HTML         string            `parquet:"html,optional"`
	Incomplete   bool              `parquet:"incomplete"`
	Dropped      []parquetDrop     `parquet:"dropped,list"`
	Markdown     string            `parquet:"markdown,optional"`
	File         *parquetFile      `parquet:"file,optional"`
	Canonical    string            `parquet:"canonical,optional"`
	NoIndex      bool              `parquet:"noindex"`
	ETag         string            `parquet:"etag,optional"`
	LastModified string            `parquet:"last_modified,optional"`
	ReadWith     string            `parquet:"read_with,optional"`
	ContentHash  string            `parquet:"content_hash,optional"`
	Change       string            `parquet:"change,optional"`
}

type parquetFile struct {
	Path   string `parquet:"path"`
	Size   int64  `parquet:"size"`
	SHA256 string `parquet:"sha256"`
	Type   string `parquet:"type,dict"`
}

type parquetDrop struct {
	URL    string `parquet:"url"`
	Reason string `parquet:"reason,dict"`
}

type parquetRecords struct {
	out *parquet.GenericWriter[parquetRow]
	// rows and bytes measure the open row group.
	rows, bytes int
}

func newParquetRecords(w io.Writer) *parquetRecords {
	return &parquetRecords{out: parquet.NewGenericWriter[parquetRow](w,
		parquet.Compression(&parquet.Zstd),
		// Not every reader knows the library's default for strings.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		// Bounds hold whole values, and stay in memory until the footer is written.
		parquet.SkipPageBounds("text"), parquet.SkipPageBounds("html"), parquet.SkipPageBounds("data"),
		parquet.SkipPageBounds("markdown"),
	)}
}

func (p *parquetRecords) Write(r *crawl.Record) error {
	row, err := p.convert(r)
	if err != nil {
		return unwritable(r, err)
	}
	if _, err := p.out.Write([]parquetRow{row}); err != nil {
		return err
	}
	if p.rows++; p.rows < rowGroupRows && p.bytes < rowGroupBytes {
		return nil
	}
	p.rows, p.bytes = 0, 0
	return p.out.Flush()
}

func (p *parquetRecords) Close() error { return p.out.Close() }

func (p *parquetRecords) convert(r *crawl.Record) (parquetRow, error) {
	row := parquetRow{
		URL: p.text(r.URL), FinalURL: p.text(r.FinalURL), StatusCode: int32(r.StatusCode), Title: p.text(r.Title),
		Text: p.text(r.Text), Metadata: map[string]string{}, Depth: int32(r.Depth), CrawledAt: r.CrawledAt,
		Label: p.text(r.Label), UserData: p.text(userDataCell(r.UserData)), Source: p.text(r.Source),
		Rendered: p.text(r.Rendered), Error: p.text(r.Error), HTML: p.text(r.HTML), Incomplete: r.Incomplete,
		Markdown: p.text(r.Markdown), Canonical: p.text(r.Canonical), NoIndex: r.NoIndex, ETag: p.text(r.ETag), LastModified: p.text(r.LastModified),
		ReadWith: p.text(r.ReadWith), ContentHash: p.text(r.ContentHash), Change: p.text(string(r.Change)),
	}
	if f := r.File; f != nil {
		row.File = &parquetFile{p.text(f.Path), f.Size, p.text(f.SHA256), p.text(f.Type)}
	}
	for _, link := range r.Links {
		row.Links = append(row.Links, p.text(link))
	}
	for name, value := range r.Metadata {
		row.Metadata[p.text(name)] = p.text(value)
	}
	for _, link := range r.Dropped {
		row.Dropped = append(row.Dropped, parquetDrop{p.text(link.URL), p.text(link.Reason)})
	}
	if len(r.Data) == 0 {
		return row, nil
	}
	data, err := marshal(r.Data)
	row.Data = p.text(string(data))
	return row, err
}

// text counts a value toward the row group, and repairs it: readers refuse a whole file for one byte that is not UTF-8.
func (p *parquetRecords) text(value string) string {
	p.bytes += len(value)
	return strings.ToValidUTF8(value, "\uFFFD")
}
