package fields

import (
	"bytes"
	"encoding/json"

	"github.com/yoink-browser/yoink/internal/plainjson"
)

// A Field says where a value is, and what to make of it. It has one source: Selector, JSONLD or Response.
// A field that finds nothing is nil, or an empty list with All.
type Field struct {
	// Selector is in Playwright's language. In a nested field it is searched for in the parent's element,
	// and may be left out to read that element itself.
	Selector string `json:"selector,omitempty"`
	// Attribute is read in place of the element's text. For the type URL the default is href.
	Attribute string `json:"attribute,omitempty"`
	// JSONLD is a schema.org type and a path in it, such as Product.offers.price.
	JSONLD string `json:"jsonld,omitempty"`
	// Response is a pattern, as filters.Parse reads it, for the URL of JSON that the page fetched.
	// The latest response that has a value wins. With All, every response gives its values.
	Response string `json:"response,omitempty"`
	// Path leads into a response, or into the parent's JSON in a nested field. Its steps have dots between them.
	// In a list, a number picks an item, and a name or * goes into every item.
	Path string `json:"path,omitempty"`
	// Regex, in Go's syntax, keeps its first group, or else its whole match. Values that it does not match are passed over.
	Regex string `json:"regex,omitempty"`
	// Type defaults to Text for elements. A value from JSON keeps its own type by default.
	Type Type `json:"type,omitempty"`
	// All gives a list of every value, in place of the first.
	All bool `json:"all,omitempty"`
	// Required makes Read return a *MissingError if the value is nil, "" or an empty list, or if Exists is false.
	Required bool `json:"required,omitempty"`
	// Fields makes each value a map[string]any of these fields.
	Fields map[string]Field `json:"fields,omitempty"`
}

// A Type says what a field's value is.
type Type string

// The types. A value is a string unless its type says otherwise.
const (
	// Text has its white space collapsed, and a space between blocks.
	Text Type = "text"
	// Plain is Text with no space added between blocks. It is the type of the short form, which is a selector alone.
	Plain Type = "plain"
	// Number is the first number in the text, as a json.Number. The page's language decides what 1.299 means.
	// If there is no number, or it can't be decided, the value is nil and Read gives a warning.
	Number Type = "number"
	// URL is absolute.
	URL Type = "url"
	// HTML is the element's markup, with its own tags.
	HTML Type = "html"
	// Markdown is the element, or a string of HTML, as Markdown.
	Markdown Type = "markdown"
	// Exists is a bool that says whether anything was found.
	Exists Type = "exists"
)

// longForm is a Field without its methods.
type longForm Field

// MarshalJSON writes the short form as a string, and any other field as an object.
func (f Field) MarshalJSON() ([]byte, error) {
	if f.Type == Plain && f.Attribute+f.JSONLD+f.Response+f.Path+f.Regex == "" && !f.All && !f.Required && f.Fields == nil {
		return plainjson.Marshal(f.Selector)
	}
	return plainjson.Marshal(longForm(f))
}

// UnmarshalJSON reads both forms, and refuses unknown keys.
func (f *Field) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*f = Field{Type: Plain}
		return json.Unmarshal(data, &f.Selector)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*longForm)(f))
}
