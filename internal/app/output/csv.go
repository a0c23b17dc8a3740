package output

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
)

var linkColumns = []string{"url", "unique_key", "method", "headers", "payload", "label", "user_data", "text", "rel", "source", "dropped"}

// A sheet writes rows under a header, which it writes even if no row comes.
type sheet struct {
	out     *csv.Writer
	columns []string
	started bool
	// excel is where the byte order mark goes, if the sheet is for Excel.
	excel io.Writer
}

func (s *sheet) start() error {
	if s.started {
		return nil
	}
	s.started = true
	if s.excel != nil {
		if _, err := io.WriteString(s.excel, "\uFEFF"); err != nil {
			return err
		}
	}
	return s.row(slices.Clone(s.columns)...)
}

func (s *sheet) row(cells ...string) error {
	for i, cell := range cells {
		cells[i] = s.text(cell)
	}
	return s.write(cells[:len(s.columns)])
}

func (s *sheet) write(cells []string) error {
	if err := s.start(); err != nil {
		return err
	}
	return s.out.Write(cells)
}

// text returns a cell that a spreadsheet takes as text.
func (s *sheet) text(cell string) string {
	if cell = defuse(strings.ToValidUTF8(cell, "\uFFFD")); s.excel != nil {
		return fitExcel(cell)
	}
	return cell
}

// fitExcel cuts a cell that Excel would spill into the next rows. Excel counts in UTF-16, and a line break is written as two.
func fitExcel(cell string) string {
	const longest = 32767
	units := 0
	for i, r := range cell {
		if units += utf16.RuneLen(r); r == '\n' {
			units++
		}
		if units > longest || units == longest && i+utf8.RuneLen(r) < len(cell) {
			return cell[:i] + "…"
		}
	}
	return cell
}

func (s *sheet) flush() error {
	s.out.Flush()
	return s.out.Error()
}

func (s *sheet) Close() error {
	if err := s.start(); err != nil {
		return err
	}
	return s.flush()
}

// defuse keeps a spreadsheet from running a cell. Some trim the cell first, and some accept the full-width signs.
func defuse(cell string) string {
	for i, r := range cell {
		if strings.ContainsRune("=+-@＝＋－＠", r) || i == 0 && (r == '\t' || r == '\r') {
			return "'" + cell
		}
		if !unicode.IsSpace(r) && !unicode.IsControl(r) {
			break
		}
	}
	return cell
}

type csvLinks struct{ *sheet }

func newCSVLinks(out io.Writer, explain bool) csvLinks {
	columns := linkColumns
	if !explain {
		columns = columns[:len(columns)-1]
	}
	return csvLinks{&sheet{out: csv.NewWriter(out), columns: columns}}
}

func (c csvLinks) Write(r *extract.Request, dropped string) error {
	headers, err := headerCell(r)
	if err != nil {
		return err
	}
	return c.row(r.URL, r.UniqueKey, r.Method, headers, r.Payload, r.Label, userDataCell(r.UserData), r.Text, r.Rel, r.Source, dropped)
}

// headerCell takes the headers from the Request's JSON, so that both formats join repeated values alike.
func headerCell(r *extract.Request) (string, error) {
	if len(r.Headers) == 0 {
		return "", nil
	}
	object, err := extract.Request{Headers: r.Headers}.MarshalJSON()
	if err != nil {
		return "", err
	}
	var fields struct{ Headers json.RawMessage }
	err = json.Unmarshal(object, &fields)
	return string(fields.Headers), err
}

type csvRecords struct{ *sheet }

func newSheet(out io.Writer, columns []string, excel bool) *sheet {
	s := &sheet{out: csv.NewWriter(out), columns: columns}
	if excel {
		s.excel, s.out.UseCRLF = out, true
	}
	return s
}

func (c csvRecords) Write(r *crawl.Record) error {
	values, cells := reflect.ValueOf(*withoutNulls(r)), make([]string, len(recordFields))
	for i, field := range recordFields {
		var err error
		if cells[i], err = field.textOf(values.Field(i)); err != nil {
			return unwritable(r, err)
		}
	}
	if err := c.row(cells...); err != nil {
		return err
	}
	return c.flush()
}

func userDataCell(data json.RawMessage) string {
	if string(data) == "null" {
		return ""
	}
	return string(data)
}
