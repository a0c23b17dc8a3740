package output

import (
	"fmt"
	"io"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A jsonStream writes one object a line, bare or as the elements of an array.
type jsonStream struct {
	out     io.Writer
	array   bool
	started bool
	line    []byte
}

func newJSONStream(out io.Writer, array bool) *jsonStream { return &jsonStream{out: out, array: array} }

func (s *jsonStream) write(object []byte) error {
	before, after := "", "\n"
	if s.array {
		before, after = ",\n", ""
		if !s.started {
			before = "[\n"
		}
	}
	s.started = true
	s.line = append(append(append(s.line[:0], before...), object...), after...)
	_, err := s.out.Write(s.line)
	return err
}

func (s *jsonStream) Close() error {
	if !s.array {
		return nil
	}
	end := "[]\n"
	if s.started {
		end = "\n]\n"
	}
	_, err := io.WriteString(s.out, end)
	return err
}

type jsonLinks struct{ *jsonStream }

func (j jsonLinks) Write(r *extract.Request, dropped string) error {
	object, err := r.MarshalJSON()
	if err != nil {
		return fmt.Errorf("writing a link as JSON: %w", err)
	}
	if dropped != "" {
		reason, err := plainjson.Marshal(dropped)
		if err != nil {
			return err
		}
		object = fmt.Appendf(object[:len(object)-1], `,"dropped":%s}`, reason)
	}
	return j.write(object)
}

type jsonRecords struct{ *jsonStream }

func (j jsonRecords) Write(r *crawl.Record) error {
	object, err := plainjson.Marshal(withoutNulls(r))
	if err != nil {
		return unwritable(r, err)
	}
	return j.write(object)
}

// withoutNulls returns a copy whose links and metadata can be ranged over by whoever reads the JSON.
func withoutNulls(r *crawl.Record) *crawl.Record {
	filled := *r
	if filled.Links == nil {
		filled.Links = []string{}
	}
	if filled.Metadata == nil {
		filled.Metadata = map[string]string{}
	}
	if len(filled.UserData) == 0 {
		filled.UserData = nil
	}
	return &filled
}

func unwritable(r *crawl.Record, err error) error {
	return fmt.Errorf("the record of %s cannot be written: %w", weburl.Mask(r.URL), err)
}
