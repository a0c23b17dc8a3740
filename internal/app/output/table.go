package output

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/yoink-browser/yoink/extract"
)

// tableBatch is how many rows are held to measure the columns.
const tableBatch = 1000

// tableColumns come before the URL, which is last so that it needs neither padding nor cutting.
// A column shows only once some row has a value for it.
var tableColumns = [...]struct {
	heading  string
	maxWidth int
}{{"DROPPED", 12}, {"LABEL", 20}, {"TEXT", 40}, {"METHOD", 8}}

type tableRow struct {
	cells [len(tableColumns)]string
	url   string
}

type table struct {
	out     io.Writer
	rows    []tableRow
	widths  [len(tableColumns)]int
	started bool
}

func (t *table) Write(r *extract.Request, dropped string) error {
	method := r.Method
	if method == http.MethodGet {
		method = ""
	}
	row := tableRow{url: cmp.Or(Printable(r.URL), `""`)}
	for i, cell := range [...]string{dropped, r.Label, r.Text, method} {
		row.cells[i] = shorten(Printable(cell), tableColumns[i].maxWidth)
	}
	if t.rows = append(t.rows, row); len(t.rows) < tableBatch {
		return nil
	}
	return t.flush()
}

func (t *table) Close() error { return t.flush() }

// flush writes the held rows, under a new heading if they need wider columns than the rows before.
func (t *table) flush() error {
	if len(t.rows) == 0 {
		return nil
	}
	var text strings.Builder
	if widened := t.widen(); widened || !t.started {
		if t.started {
			text.WriteByte('\n')
		}
		heading := tableRow{url: "URL"}
		for i, column := range tableColumns {
			heading.cells[i] = column.heading
		}
		t.format(&text, heading)
	}
	for _, row := range t.rows {
		t.format(&text, row)
	}
	t.rows, t.started = t.rows[:0], true
	_, err := io.WriteString(t.out, text.String())
	return err
}

func (t *table) widen() bool {
	before := t.widths
	for _, row := range t.rows {
		for i, cell := range row.cells {
			if cell != "" {
				t.widths[i] = max(t.widths[i], width(cell), len(tableColumns[i].heading))
			}
		}
	}
	return t.widths != before
}

func (t *table) format(text *strings.Builder, row tableRow) {
	const gap = 2
	for i, cell := range row.cells {
		if t.widths[i] > 0 {
			text.WriteString(cell)
			text.WriteString(strings.Repeat(" ", t.widths[i]-width(cell)+gap))
		}
	}
	text.WriteString(row.url)
	text.WriteByte('\n')
}

// width counts the terminal cells that printable text takes.
func width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

func shorten(text string, most int) string {
	if width(text) <= most {
		return text
	}
	rest, state := text, -1
	for used := 0; ; {
		_, after, cells, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if used += cells; used >= most {
			return text[:len(text)-len(rest)] + "…"
		}
		rest, state = after, next
	}
}
