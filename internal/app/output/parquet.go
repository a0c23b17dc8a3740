package output

import (
	"cmp"
	"io"
	"reflect"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/yoink-browser/yoink/crawl"
)

// A row group is held in memory, and ends at whichever of these comes first.
const (
	rowGroupRows  = 50_000
	rowGroupBytes = 32 << 20
)

var parquetRow = parquetTypeOf(reflect.TypeFor[crawl.Record]())

// parquetTypeOf returns the type in which the library takes a record or one of its parts.
func parquetTypeOf(t reflect.Type) reflect.Type {
	switch {
	case t == jsonType || t == dataType:
		return reflect.TypeFor[string]()
	case t.Kind() == reflect.Int:
		return reflect.TypeFor[int32]()
	case t.Kind() == reflect.Pointer:
		return reflect.PointerTo(parquetTypeOf(t.Elem()))
	case t.Kind() == reflect.Slice:
		return reflect.SliceOf(parquetTypeOf(t.Elem()))
	case t.Kind() != reflect.Struct || t == timeType:
		return t
	}
	var fields []reflect.StructField
	for _, field := range fieldsOf(t) {
		tag := reflect.StructTag(`parquet:"` + field.column + parquetOptions(field) + `"`)
		fields = append(fields, reflect.StructField{Name: field.Name, Type: parquetTypeOf(field.Type), Tag: tag})
	}
	return reflect.StructOf(fields)
}

// parquetOptions makes a column null where JSON leaves its value out.
func parquetOptions(field recordField) string {
	switch {
	case field.Type == jsonType || field.Type == dataType:
		return ",optional,json"
	case field.Type == timeType:
		return ",timestamp(microsecond)"
	case field.Type.Kind() == reflect.Slice:
		return ",list"
	case field.optional && field.Type.Kind() != reflect.Bool:
		return ",optional"
	}
	return ""
}

type parquetRecords struct {
	out *parquet.GenericWriter[any]
	// rows and bytes measure the open row group.
	rows, bytes int
}

func newParquetRecords(w io.Writer) *parquetRecords {
	return &parquetRecords{out: parquet.NewGenericWriter[any](w,
		parquet.SchemaOf(reflect.New(parquetRow).Interface()),
		parquet.Compression(&parquet.Zstd),
		// Not every reader knows the library's default for strings.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		// Bounds hold whole values, and stay in memory until the footer is written.
		parquet.SkipPageBounds("text"), parquet.SkipPageBounds("html"), parquet.SkipPageBounds("data"),
		parquet.SkipPageBounds("markdown"), parquet.SkipPageBounds("diff"), parquet.SkipPageBounds("last_good"),
	)}
}

func (p *parquetRecords) Write(r *crawl.Record) error {
	row := reflect.New(parquetRow)
	if err := p.convert(row.Elem(), reflect.ValueOf(*r)); err != nil {
		return unwritable(r, err)
	}
	if _, err := p.out.Write([]any{row.Interface()}); err != nil {
		return err
	}
	if p.rows++; p.rows < rowGroupRows && p.bytes < rowGroupBytes {
		return nil
	}
	p.rows, p.bytes = 0, 0
	return p.out.Flush()
}

func (p *parquetRecords) Close() error { return p.out.Close() }

// convert copies a value into one of its parquetTypeOf.
func (p *parquetRecords) convert(into, from reflect.Value) (err error) {
	switch t := from.Type(); {
	case t == jsonType || t == dataType:
		var text string
		text, err = recordField{StructField: reflect.StructField{Type: t}, optional: true}.textOf(from)
		into.SetString(p.text(text))
	case t.Kind() == reflect.String:
		into.SetString(p.text(from.String()))
	case t.Kind() == reflect.Map:
		texts := map[string]string{}
		for name, value := range from.Seq2() {
			texts[p.text(name.String())] = p.text(value.String())
		}
		into.Set(reflect.ValueOf(texts))
	case t.Kind() == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			err = cmp.Or(err, p.convert(into.Index(i), from.Index(i)))
		}
	case t.Kind() == reflect.Pointer:
		if !from.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
			err = p.convert(into.Elem(), from.Elem())
		}
	case t.Kind() == reflect.Struct && t != timeType:
		for i := range t.NumField() {
			err = cmp.Or(err, p.convert(into.Field(i), from.Field(i)))
		}
	default:
		into.Set(from.Convert(into.Type()))
	}
	return err
}

// text counts a value toward the row group, and repairs it: readers refuse a whole file for one byte that is not UTF-8.
func (p *parquetRecords) text(value string) string {
	p.bytes += len(value)
	return strings.ToValidUTF8(value, "\uFFFD")
}
