package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
)

// A column is a path into a record's JSON.
type column struct {
	name string
	path []string
}

var nestedFields = []string{"data", "metadata", "user_data", "links", "dropped", "file"}

// parseColumns names each column by its path, less "data." where that leaves it distinct.
func parseColumns(paths []string) (columns []column, err error) {
	for _, source := range paths {
		source = strings.TrimSpace(source)
		path := strings.Split(source, ".")
		switch {
		case !slices.Contains(recordColumns, path[0]):
			return nil, fmt.Errorf("--columns: %q is not a column: write data.NAME for a saved field, or choose from %s",
				source, strings.Join(recordColumns, ", "))
		case slices.Contains(path, "") || strings.Contains(source, ","):
			return nil, fmt.Errorf("--columns: %q is not a path such as data.price", source)
		case len(path) > 1 && !slices.Contains(nestedFields, path[0]):
			return nil, fmt.Errorf("--columns: %q is not a column, since %s has no parts", source, path[0])
		case slices.ContainsFunc(columns, func(c column) bool { return c.name == source }):
			return nil, fmt.Errorf("--columns: %q is there twice", source)
		}
		columns = append(columns, column{source, path})
	}
	for i, c := range columns {
		short := strings.TrimPrefix(c.name, "data.")
		if short != "-" && !slices.ContainsFunc(columns, func(other column) bool { return strings.EqualFold(other.name, short) }) {
			columns[i].name = short
		}
	}
	return columns, nil
}

// valuesOf returns a record's value for each column, as JSON has it. It is nil where the record has none.
func valuesOf(r *crawl.Record, columns []column) ([]any, error) {
	encoded, err := marshal(withoutNulls(r))
	if err != nil {
		return nil, unwritable(r, err)
	}
	var record map[string]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&record); err != nil {
		return nil, unwritable(r, err)
	}
	record["incomplete"], record["noindex"] = r.Incomplete, r.NoIndex
	values := make([]any, len(columns))
	for i, c := range columns {
		values[i] = lookUp(record, c.path)
	}
	return values, nil
}

func lookUp(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	switch parent := value.(type) {
	case map[string]any:
		if child, ok := parent[strings.Join(path, ".")]; ok {
			return child
		}
		return lookUp(parent[path[0]], path[1:])
	case []any:
		if index, err := strconv.Atoi(path[0]); err == nil && 0 <= index && index < len(parent) {
			return lookUp(parent[index], path[1:])
		}
	}
	return nil
}

// cellText returns text as it is, null as nothing, and any other value as JSON.
func cellText(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	encoded, _ := marshal(value) // It was decoded from JSON.
	return string(encoded)
}

type csvColumns struct {
	*sheet
	chosen []column
}

func (c csvColumns) Write(r *crawl.Record) error {
	values, err := valuesOf(r, c.chosen)
	if err != nil {
		return err
	}
	cells := make([]string, len(values))
	for i, value := range values {
		if number, ok := value.(json.Number); ok {
			cells[i] = number.String()
		} else {
			cells[i] = c.text(cellText(value))
		}
	}
	if err := c.write(cells); err != nil {
		return err
	}
	return c.flush()
}
