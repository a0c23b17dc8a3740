package output

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/scratch"
)

func (c column) isAllRows() bool { return slices.Equal(c.path, []string{"rows"}) }

// allRows has a column for each that the rows have. It keeps them in a temporary file until it knows them all.
type allRows struct {
	columns []column
	open    func([]column) chosenLines
	// order has the names that come first, and names all that have come.
	order, names []string
	dir          *scratch.Dir
	spool        *os.File
}

func (a *allRows) Write(r *crawl.Record) error {
	if len(r.Rows) == 0 || r.DuplicateOf != "" {
		return nil
	}
	record, err := asJSON(r)
	if err == nil && a.dir == nil {
		if a.dir, err = scratch.New(); err == nil {
			a.spool, err = os.Create(filepath.Join(a.dir.Path, "rows.jsonl"))
		}
	}
	if err != nil {
		return err
	}
	maps.DeleteFunc(record, func(field string, _ any) bool {
		return !slices.ContainsFunc(a.columns, func(c column) bool { return c.path[0] == field })
	})
	for _, name := range r.Columns {
		if !slices.Contains(a.names, name) {
			a.names = append(a.names, name)
		}
	}
	return json.NewEncoder(a.spool).Encode(record)
}

func (a *allRows) Close() (err error) {
	lines := a.open(a.allColumns())
	if a.dir != nil {
		defer a.dir.Remove()
		err = errors.Join(a.copyTo(lines), a.spool.Close())
	}
	return cmp.Or(err, lines.Close())
}

func (a *allRows) allColumns() (all []column) {
	names := slices.Concat(a.order, slices.DeleteFunc(a.names, func(name string) bool { return slices.Contains(a.order, name) }))
	taken := map[string]bool{}
	add := func(name string, path ...string) {
		// Parquet's library reads a comma in a name as the start of an option, and spreadsheets and databases ignore case.
		name = strings.ReplaceAll(name, ",", "")
		own := name
		for i := 2; taken[strings.ToLower(own)] || own == "-" || own == ""; i++ {
			own = name + "_" + strconv.Itoa(i)
		}
		all, taken[strings.ToLower(own)] = append(all, column{own, path}), true
	}
	for _, c := range a.columns {
		switch {
		case c.name == "url":
			add("page_url", c.path...)
		case !c.isAllRows():
			add(c.name, c.path...)
		default:
			for _, name := range names {
				// The empty step keeps a name such as 2025 from being taken for an index.
				add(name, "rows", "", name)
			}
		}
	}
	return all
}

func (a *allRows) copyTo(lines chosenLines) error {
	if _, err := a.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := json.NewDecoder(bufio.NewReaderSize(a.spool, bufferSize))
	decoder.UseNumber()
	for decoder.More() {
		var record map[string]any
		if err := decoder.Decode(&record); err != nil {
			return err
		}
		if err := lines.writeJSON(record); err != nil {
			return err
		}
	}
	return nil
}

// A rowTable lines rows up for a terminal. It leaves out the page's address, which is its first column.
type rowTable struct {
	out   io.Writer
	names []string
	lines [][]string
}

// widestCell is in terminal cells. An address is not cut, so that it can be clicked.
const widestCell = 40

func (t *rowTable) writeLine(values []any) error {
	var cells []string
	for _, value := range values[1:] {
		cell := Printable(cellText(value))
		if !strings.Contains(cell, "://") {
			cell = shorten(cell, widestCell)
		}
		cells = append(cells, cell)
	}
	t.lines = append(t.lines, cells)
	if len(t.lines) < tableBatch {
		return nil
	}
	return t.Close()
}

func (t *rowTable) Close() error {
	if len(t.lines) == 0 {
		return nil
	}
	heading, widths := make([]string, len(t.names)-1), make([]int, len(t.names)-1)
	for i, name := range t.names[1:] {
		heading[i] = shorten(Printable(name), widestCell)
	}
	lines := append([][]string{heading}, t.lines...)
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], width(cell))
		}
	}
	var text strings.Builder
	for _, cells := range lines {
		line := ""
		for i, cell := range cells {
			line += cell + strings.Repeat(" ", widths[i]-width(cell)+2)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	t.lines = nil
	_, err := io.WriteString(t.out, text.String())
	return err
}
