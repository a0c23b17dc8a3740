package output

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
)

// TableFormat is how a terminal shows rows.
const TableFormat = "table"

// A lineWriter takes a value for each of its columns.
type lineWriter interface {
	writeLine(values []any) error
	Close() error
}

// chosenLines writes chosen columns. A record has one line, or one for each item of a list whose parts are columns.
type chosenLines struct {
	lineWriter
	columns []column
}

func (l Layout) newLines(w io.Writer, format string, columns []column) RecordWriter {
	open := func(columns []column) chosenLines {
		var names []string
		for _, c := range columns {
			names = append(names, c.name)
		}
		switch format {
		case "parquet":
			return chosenLines{&parquetColumns{out: w, columns: columns, kinds: make([]kind, len(columns))}, columns}
		case TableFormat:
			return chosenLines{&rowTable{out: w, names: names}, columns}
		}
		return chosenLines{csvLines{newSheet(w, names, l.Excel)}, columns}
	}
	if slices.ContainsFunc(columns, column.isAllRows) {
		return &allRows{columns: columns, open: open, order: l.RowOrder}
	}
	return open(columns)
}

func (c chosenLines) Write(r *crawl.Record) error {
	record, err := asJSON(r)
	if err != nil {
		return err
	}
	return c.writeJSON(record)
}

func (c chosenLines) writeJSON(record map[string]any) error {
	shared, lists, owners := make([]any, len(c.columns)), map[string][]any{}, make([]string, len(c.columns))
	var order []string
	hasRows := false
	for i, column := range c.columns {
		hasRows = hasRows || column.path[0] == "rows" && len(column.path) > 1 && !isIndex(column.path[1])
		list, depth := listOn(record, column.path)
		if list == nil {
			shared[i] = lookUp(record, column.path)
			continue
		}
		owners[i] = strings.Join(column.path[:depth], ".")
		if lists[owners[i]] == nil {
			lists[owners[i]], order = list, append(order, owners[i])
		}
	}
	switch {
	case hasRows && (len(order) == 0 || record["duplicate_of"] != nil):
		return nil
	case len(order) == 0:
		return c.writeLine(shared)
	}
	// The items of two lists have nothing to do with each other, so they share no line.
	for _, name := range order {
		for _, item := range lists[name] {
			values := slices.Clone(shared)
			for i, column := range c.columns {
				if owners[i] == name {
					values[i] = lookUp(item, column.path[strings.Count(name, ".")+1:])
				}
			}
			if err := c.writeLine(values); err != nil {
				return err
			}
		}
	}
	return nil
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}

// listOn returns the first list that a path goes into by a name, if that has items, and how many steps lead to it.
func listOn(record map[string]any, path []string) (list []any, depth int) {
	for depth = 1; depth < len(path); depth++ {
		if list, _ = lookUp(record, path[:depth]).([]any); len(list) > 0 && !isIndex(path[depth]) {
			return list, depth
		}
	}
	return nil, 0
}
