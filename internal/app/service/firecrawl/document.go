package firecrawl

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

// savedDocument is the key in a record's data under which a reader saves.
const savedDocument = "document"

// A Document is what was read from one page.
type Document struct {
	Markdown   *string           `json:"markdown,omitempty"`
	HTML       string            `json:"html,omitempty"`
	RawHTML    string            `json:"rawHtml,omitempty"`
	Links      []string          `json:"links,omitzero"`
	Images     []string          `json:"images,omitzero"`
	Screenshot string            `json:"screenshot,omitempty" jsonschema:"a data: URL"`
	Actions    *ActionResults    `json:"actions,omitempty"`
	Attributes []AttributeValues `json:"attributes,omitempty"`
	Product    *Product          `json:"product,omitempty"`
	Warning    string            `json:"warning,omitempty" jsonschema:"set if the page may lack something"`
	Metadata   map[string]any    `json:"metadata"`
}

// AttributeValues answer an AttributeSelector.
type AttributeValues struct {
	AttributeSelector
	Values []string `json:"values"`
}

// HasDocument reports whether a page was read, or has at least the site's own error to show. A duplicate has none.
func HasDocument(record *crawl.Record) bool {
	return !IsDuplicate(record) && (record.Error == "" || record.StatusCode >= http.StatusBadRequest)
}

// Document returns the document of a record that was made with these options.
func (o ScrapeOptions) Document(record *crawl.Record) *Document {
	doc, wants := &Document{Metadata: map[string]any{}}, o.wants()
	encoded, _ := json.Marshal(record.Data[savedDocument]) // it came from a Document
	_ = json.Unmarshal(encoded, doc)
	if doc.RawHTML = cmp.Or(doc.RawHTML, record.HTML); wants["links"] && doc.Links == nil {
		doc.Links = append([]string{}, record.Links...)
	}
	if wants["markdown"] && doc.Markdown == nil {
		doc.Markdown = new(record.Markdown)
	}
	doc.Product = productOf(record)
	switch doc.Warning = problem.Reword(doc.Warning); {
	case record.Error != "":
		// An error page is not converted.
		if doc.Metadata["error"] = o.Reword(record.Error); wants["markdown"] {
			doc.Markdown = new(markdown.Escape(record.Text))
		}
	case record.Incomplete && doc.Warning == "":
		doc.Warning = "a request of the page failed or never ended, so content may be missing"
	}
	for name, value := range record.Metadata {
		doc.Metadata[name] = value
		if doc.Metadata[camelCase(name)] == nil {
			doc.Metadata[camelCase(name)] = value
		}
	}
	// Python's SDK fails on anything but a list.
	if locale, is := doc.Metadata[otherLocales].(string); is {
		doc.Metadata[otherLocales] = []string{locale}
	}
	doc.Metadata["title"], doc.Metadata["statusCode"] = record.Title, record.StatusCode
	doc.Metadata["sourceURL"], doc.Metadata["url"] = SourceURL(record.URL, record.UserData), record.FinalURL
	return doc
}

// camelCase turns og:site_name into ogSiteName.
func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '_' })
	for i := 1; i < len(words); i++ {
		if first := words[i][0]; first >= 'a' && first <= 'z' {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}
