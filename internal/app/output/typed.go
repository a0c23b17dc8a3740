package output

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

// A kind is the type of a Parquet column.
type kind int

const (
	kindUnknown kind = iota
	kindText
	kindNumber
	kindInteger
	kindBoolean
	kindTime
	kindJSON
)

// fixedKinds holds the columns whose type does not depend on their values.
var fixedKinds = map[string]kind{
	"status_code": kindInteger, "depth": kindInteger, "file.size": kindInteger, "crawled_at": kindTime, "incomplete": kindBoolean,
}

func kindOf(value any) kind {
	switch value := value.(type) {
	case nil:
		return kindUnknown
	case string:
		return kindText
	case bool:
		return kindBoolean
	case json.Number:
		// A long identifier would lose digits as a double.
		const exactDigits = 15
		if _, err := value.Float64(); err != nil || !strings.ContainsAny(value.String(), ".eE") && len(value) > exactDigits {
			return kindText
		}
		return kindNumber
	}
	return kindJSON
}

// parquetColumns keeps rows in a temporary file until it has seen them all. A column of mixed types becomes text.
type parquetColumns struct {
	out     io.Writer
	columns []column
	kinds   []kind
	spool   *os.File
}

func (p *parquetColumns) writeLine(values []any) (err error) {
	for i, value := range values {
		if k := kindOf(value); p.kinds[i] == kindUnknown {
			p.kinds[i] = k
		} else if k != kindUnknown && k != p.kinds[i] {
			p.kinds[i] = kindText
		}
	}
	if p.spool == nil {
		if p.spool, err = os.CreateTemp("", "yoink-rows-"); err != nil {
			return fmt.Errorf("keeping rows for Parquet: %w", err)
		}
		// Where an open file can be removed, not even a killed process leaves it behind. Elsewhere Close removes it.
		_ = os.Remove(p.spool.Name())
	}
	return json.NewEncoder(p.spool).Encode(values)
}

func (p *parquetColumns) Close() error {
	row := reflect.New(p.rowType())
	options := []parquet.WriterOption{
		parquet.SchemaOf(row.Interface()), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowGroupRows),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
	}
	for i, c := range p.columns {
		if p.kinds[i] == kindText || p.kinds[i] == kindJSON {
			options = append(options, parquet.SkipPageBounds(c.name))
		}
	}
	out := parquet.NewGenericWriter[any](p.out, options...)
	if p.spool != nil {
		err := errors.Join(p.copyRows(out), p.spool.Close())
		_ = os.Remove(p.spool.Name())
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// rowType settles each column's kind, and returns a struct with a field for each. A parquet.Group would sort them.
func (p *parquetColumns) rowType() reflect.Type {
	var fields []reflect.StructField
	for i, c := range p.columns {
		if fixed, ok := fixedKinds[strings.Join(c.path, ".")]; ok {
			p.kinds[i] = fixed
		}
		of, tag := reflect.TypeFor[string](), c.name+",optional"
		switch p.kinds[i] {
		case kindNumber:
			of = reflect.TypeFor[float64]()
		case kindInteger:
			of = reflect.TypeFor[int64]()
		case kindBoolean:
			of = reflect.TypeFor[bool]()
		case kindTime:
			of, tag = reflect.TypeFor[int64](), tag+",timestamp(microsecond)"
		case kindJSON:
			tag += ",json"
		}
		fields = append(fields, reflect.StructField{Name: "C" + strconv.Itoa(i), Type: of, Tag: reflect.StructTag("parquet:" + strconv.Quote(tag))})
	}
	return reflect.StructOf(fields)
}

func (p *parquetColumns) copyRows(out *parquet.GenericWriter[any]) error {
	if _, err := p.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := json.NewDecoder(bufio.NewReaderSize(p.spool, bufferSize))
	decoder.UseNumber()
	for groupStart := int64(0); ; {
		var values []any
		if err := decoder.Decode(&values); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		row := make(parquet.Row, len(values))
		for i, value := range values {
			if row[i] = parquet.NullValue().Level(0, 0, i); value != nil {
				row[i] = parquetValue(value, p.kinds[i]).Level(0, 1, i)
			}
		}
		if _, err := out.WriteRows([]parquet.Row{row}); err != nil {
			return err
		}
		if decoder.InputOffset()-groupStart >= rowGroupBytes {
			groupStart = decoder.InputOffset()
			if err := out.Flush(); err != nil {
				return err
			}
		}
	}
}

// parquetValue converts a value that is known to be of its column's kind.
func parquetValue(value any, k kind) parquet.Value {
	text := cellText(value)
	switch k {
	case kindNumber:
		number, _ := strconv.ParseFloat(text, 64)
		return parquet.DoubleValue(number)
	case kindInteger:
		integer, _ := strconv.ParseInt(text, 10, 64)
		return parquet.Int64Value(integer)
	case kindBoolean:
		return parquet.BooleanValue(value == true)
	case kindTime:
		moment, _ := time.Parse(time.RFC3339Nano, text)
		return parquet.Int64Value(moment.UnixMicro())
	}
	return parquet.ByteArrayValue([]byte(text))
}
