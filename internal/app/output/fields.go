package output

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

// A recordField is a field of record.Record, or of one of its parts. Each format takes its columns from these.
type recordField struct {
	reflect.StructField
	column string
	// optional is set if JSON leaves an empty value out.
	optional bool
}

var (
	timeType = reflect.TypeFor[time.Time]()
	jsonType = reflect.TypeFor[json.RawMessage]()
	dataType = reflect.TypeFor[map[string]any]()

	recordFields  = fieldsOf(reflect.TypeFor[record.Record]())
	recordColumns = columnsWhere(func(recordField) bool { return true })
	// nestedFields have parts that --columns can name.
	nestedFields = columnsWhere(recordField.isNested)
)

func fieldsOf(t reflect.Type) (fields []recordField) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields = append(fields, recordField{field, name, options == "omitempty"})
	}
	return fields
}

func columnsWhere(wanted func(recordField) bool) (columns []string) {
	for _, field := range recordFields {
		if wanted(field) {
			columns = append(columns, field.column)
		}
	}
	return columns
}

func (f recordField) isNested() bool {
	kind := f.Type.Kind()
	return kind == reflect.Map || kind == reflect.Slice || kind == reflect.Pointer
}

// textOf returns a field's value as a cell has it: text as it is, and the rest as JSON.
func (f recordField) textOf(value reflect.Value) (string, error) {
	switch {
	case f.Type == jsonType:
		return userDataCell(value.Bytes()), nil
	case f.Type == timeType:
		return value.Interface().(time.Time).Format(time.RFC3339Nano), nil
	case f.Type.Kind() == reflect.String:
		return value.String(), nil
	case f.optional && f.isNested() && (value.IsNil() || f.Type.Kind() != reflect.Pointer && value.Len() == 0):
		return "", nil
	}
	encoded, err := plainjson.Marshal(value.Interface())
	return string(encoded), err
}
