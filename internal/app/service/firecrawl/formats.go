package firecrawl

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

var (
	formats      = []string{"markdown", "html", "rawHtml", "links", "images", "screenshot", "attributes", "product"}
	modelFormats = []string{"json", "summary", "extract", "branding", "query", "question", "highlights"}
)

// A Format is one thing to read from a page. In JSON it may also be its type alone.
type Format struct {
	Type     string `json:"type" jsonschema:"markdown, html, rawHtml, links, images, screenshot, attributes or product"`
	FullPage bool   `json:"fullPage,omitempty" jsonschema:"for screenshot"`
	Quality  *int   `json:"quality,omitempty" jsonschema:"for screenshot: 1 to 100, which makes it a JPEG"`
	Viewport struct {
		Width  int `json:"width"`
		Height int `json:"height"`
	} `json:"viewport,omitzero" jsonschema:"for screenshot: the window in which the page is loaded"`
	Selectors []AttributeSelector `json:"selectors,omitempty" jsonschema:"for attributes"`
}

// An AttributeSelector asks for one attribute of each element that a CSS selector matches.
type AttributeSelector struct {
	Selector  string `json:"selector"`
	Attribute string `json:"attribute"`
}

func (f *Format) UnmarshalJSON(data []byte) error {
	var named struct{ Type string }
	isName := json.Unmarshal(data, &named.Type) == nil
	if !isName && json.Unmarshal(data, &named) != nil {
		return problem.BadRequest("a format is a string, or an object with a type")
	}
	switch f.Type = named.Type; {
	case slices.Contains(modelFormats, f.Type):
		return problem.BadRequest("the format %s %s", f.Type, needsModel)
	case !slices.Contains(formats, f.Type):
		return problem.BadRequest("the format %.100q %s: the formats are %s", f.Type, notBuilt, strings.Join(formats, ", "))
	case isName:
		return nil
	}
	type plain Format
	return DecodeExactly(data, (*plain)(f))
}
