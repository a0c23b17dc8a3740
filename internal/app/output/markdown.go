package output

import (
	"io"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

// markdownRecords writes pages one after another, each under its front matter.
type markdownRecords struct {
	out     io.Writer
	started bool
}

func (m *markdownRecords) Write(r *crawl.Record) error {
	page, err := markdownPage(r)
	if err != nil {
		return err
	}
	if m.started {
		page = "\n" + page
	}
	m.started = true
	_, err = io.WriteString(m.out, page)
	return err
}

func (*markdownRecords) Close() error { return nil }

// markdownPage leaves out the time of the crawl, so that a page that has not changed gives the same bytes.
func markdownPage(r *crawl.Record) (string, error) {
	var page strings.Builder
	// YAML reads Go's quoted strings, and JSON.
	field := func(name, value string) {
		if value != "" {
			page.WriteString(name + ": " + strconv.Quote(Printable(value)) + "\n")
		}
	}
	page.WriteString("---\n")
	field("url", r.URL)
	if r.FinalURL != r.URL {
		field("final_url", r.FinalURL)
	}
	field("title", r.Title)
	field("description", r.Metadata["description"])
	field("error", r.Error)
	if r.Incomplete {
		page.WriteString("incomplete: true\n")
	}
	if len(r.Values()) > 0 {
		data, err := plainjson.Marshal(r.Values())
		if err != nil {
			return "", unwritable(r, err)
		}
		page.WriteString("data: " + Printable(string(data)) + "\n")
	}
	page.WriteString("---\n")
	if r.Markdown != "" {
		page.WriteString("\n")
	}
	for line := range strings.Lines(r.Markdown) {
		parts := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, part := range parts {
			parts[i] = Printable(part)
		}
		page.WriteString(strings.Join(parts, "\t") + "\n")
	}
	return page.String(), nil
}
