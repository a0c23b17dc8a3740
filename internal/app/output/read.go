package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yoink-browser/yoink/crawl"
)

// ReadRecords yields the records in JSON lines or in a JSON array. Objects may span lines, as jq writes them.
// It stops at the first error, which names the line.
func ReadRecords(r io.Reader) iter.Seq2[*crawl.Record, error] {
	return func(yield func(*crawl.Record, error) bool) {
		lines := &lineCounter{in: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), line: 1}
		reader := &recordReader{lines: lines, decoder: json.NewDecoder(lines)}
		for {
			record, err := reader.next()
			if err == io.EOF || !yield(record, err) || err != nil {
				return
			}
		}
	}
}

type recordReader struct {
	lines   *lineCounter
	decoder *json.Decoder
	inArray bool
}

func (r *recordReader) next() (*crawl.Record, error) {
	for {
		more := r.decoder.More()
		line, first := r.lines.valueAt(r.decoder.InputOffset())
		var err error
		switch {
		case r.inArray && !more, !r.inArray && first == '[':
			if _, err = r.decoder.Token(); err == nil {
				r.inArray = !r.inArray
				continue
			}
		default:
			start := r.decoder.InputOffset()
			var object json.RawMessage
			err = r.decoder.Decode(&object)
			line, _ = r.lines.valueAt(start)
			if err == nil {
				record, err := decodeRecord(object)
				if err != nil {
					return nil, fmt.Errorf("line %d: %w", line, err)
				}
				return record, nil
			}
		}
		if err == io.EOF && !r.inArray {
			return nil, io.EOF
		}
		return nil, fmt.Errorf("line %d: %w", line, explainJSON(err))
	}
}

func explainJSON(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut short, as when a crawl is killed while it writes")
	}
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return fmt.Errorf("this is not JSON as crawl writes it with -f jsonl or -f json: %w", err)
	}
	return err
}

func decodeRecord(object json.RawMessage) (*crawl.Record, error) {
	const notRecord = "this is JSON, but not a crawl record: an object with url and status_code"
	if object[0] != '{' {
		return nil, errors.New(notRecord)
	}
	var fields struct {
		crawl.Record
		StatusCode *int    `json:"status_code"`
		UniqueKey  *string `json:"unique_key"`
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	err := decoder.Decode(&fields)
	if fields.UniqueKey != nil && fields.StatusCode == nil {
		return nil, errors.New("this is a link from extract, not a page's record from crawl")
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("a crawl record's %s cannot be a JSON %s", strings.TrimPrefix(mismatch.Field, "Record."), mismatch.Value)
	}
	if unparsed, ok := errors.AsType[*time.ParseError](err); ok {
		return nil, fmt.Errorf("crawled_at cannot be %q: it is a time such as 2025-03-04T05:06:07Z", unparsed.Value)
	}
	if err != nil {
		return nil, err
	}
	if fields.URL == "" || fields.StatusCode == nil {
		return nil, errors.New(notRecord)
	}
	record := &fields.Record
	record.StatusCode = *fields.StatusCode
	if string(record.UserData) == "null" {
		record.UserData = nil
	}
	return record, nil
}

// A lineCounter turns a decoder's offsets into line numbers. It keeps what was read since the last offset asked for.
type lineCounter struct {
	in     io.Reader
	unseen []byte
	offset int64
	line   int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	c.unseen = append(c.unseen, p[:n]...)
	return n, err
}

// valueAt returns the line and first byte of the value that follows offset. Offsets must not decrease.
func (c *lineCounter) valueAt(offset int64) (line int, first byte) {
	newline := []byte("\n")
	passed := c.unseen[:offset-c.offset]
	c.line += bytes.Count(passed, newline)
	c.unseen, c.offset = c.unseen[len(passed):], offset
	value := bytes.TrimLeft(c.unseen, ", \t\r\n")
	if len(value) == 0 {
		return c.line, 0
	}
	return c.line + bytes.Count(c.unseen[:len(c.unseen)-len(value)], newline), value[0]
}
