package output

import (
	"io"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

type urlLinks struct{ out io.Writer }

func (u urlLinks) Write(r *extract.Request, dropped string) error {
	line := Printable(r.URL)
	if dropped != "" {
		line += "\tdropped: " + Printable(dropped)
	}
	_, err := io.WriteString(u.out, line+"\n")
	return err
}

func (urlLinks) Close() error { return nil }

type urlRecords struct{ out io.Writer }

func (u urlRecords) Write(r *crawl.Record) error {
	_, err := io.WriteString(u.out, Printable(r.URL)+"\n")
	return err
}

func (urlRecords) Close() error { return nil }

type textRecords struct{ out io.Writer }

func (t textRecords) Write(r *crawl.Record) error {
	var page strings.Builder
	field := func(name, value string) {
		if value != "" {
			page.WriteString(name + ": " + Printable(value) + "\n")
		}
	}
	field("URL", r.URL)
	if r.FinalURL != r.URL {
		field("Final URL", r.FinalURL)
	}
	if r.StatusCode != 0 {
		field("Status", strconv.Itoa(r.StatusCode))
	}
	field("Title", r.Title)
	field("Label", r.Label)
	field("Change", string(r.Change))
	field("Error", r.Error)
	if len(r.Values()) > 0 {
		data, err := plainjson.Marshal(r.Values())
		if err != nil {
			return unwritable(r, err)
		}
		field("Data", string(data))
	}
	if r.Text != "" {
		page.WriteString("\n" + Printable(r.Text) + "\n")
	}
	page.WriteString("\n---\n\n")
	_, err := io.WriteString(t.out, page.String())
	return err
}

func (textRecords) Close() error { return nil }
