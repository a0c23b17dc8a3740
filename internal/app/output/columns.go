package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

// A column is a path into a record's JSON.
type column struct {
	name string
	path []string
}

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
		short := strings.TrimPrefix(strings.TrimPrefix(c.name, "data."), "rows.")
		if short != "-" && !slices.ContainsFunc(columns, func(other column) bool { return strings.EqualFold(other.name, short) }) {
			columns[i].name = short
		}
	}
	return columns, nil
}

// asJSON returns a record as JSON has it.
func asJSON(r *crawl.Record) (map[string]any, error) {
	encoded, err := plainjson.Marshal(withoutNulls(r))
	if err != nil {
		return nil, unwritable(r, err)
	}
	var record map[string]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&record); err != nil {
		return nil, unwritable(r, err)
	}
	for _, field := range recordFields {
		if field.Type.Kind() == reflect.Bool && record[field.column] == nil {
			record[field.column] = false
		}
	}
	return record, nil
}

func lookUp(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	if path[0] == "" {
		return lookUp(value, path[1:])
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
	encoded, _ := plainjson.Marshal(value) // It was decoded from JSON.
	return string(encoded)
}

type csvLines struct{ *sheet }

func (c csvLines) writeLine(values []any) error {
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
