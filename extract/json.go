package extract

import (
	"encoding/json"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/yoink-browser/yoink/internal/plainjson"
)

type requestJSON struct {
	URL           string            `json:"url"`
	UniqueKey     string            `json:"unique_key"`
	Method        string            `json:"method"`
	Headers       map[string]string `json:"headers"`
	Payload       string            `json:"payload"`
	PayloadBase64 []byte            `json:"payload_base64,omitempty"`
	Label         string            `json:"label"`
	UserData      json.RawMessage   `json:"user_data"`
	Text          string            `json:"text"`
	Rel           string            `json:"rel"`
	Source        string            `json:"source"`
}

// MarshalJSON writes url, unique_key, method, headers, payload, label, user_data, text, rel and source.
// A header's values are joined into one string. A payload that is not UTF-8 goes in payload_base64.
//
// It leaves &, < and > alone, but json.Marshal escapes them afterwards: use an Encoder with SetEscapeHTML(false).
func (r Request) MarshalJSON() ([]byte, error) {
	j := requestJSON{
		URL: r.URL, UniqueKey: r.UniqueKey, Method: r.Method, Headers: map[string]string{}, Payload: r.Payload,
		Label: r.Label, Text: r.Text, Rel: r.Rel, Source: r.Source,
	}
	for name, values := range r.Headers {
		separator := ", "
		if strings.EqualFold(name, "Cookie") {
			separator = "; "
		}
		j.Headers[name] = strings.Join(values, separator)
	}
	if !utf8.ValidString(r.Payload) {
		j.Payload, j.PayloadBase64 = "", []byte(r.Payload)
	}
	if len(r.UserData) > 0 {
		j.UserData = r.UserData
	}
	return plainjson.Marshal(j)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *Request) UnmarshalJSON(data []byte) error {
	var j requestJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	*r = Request{
		URL: j.URL, UniqueKey: j.UniqueKey, Method: j.Method, Headers: http.Header{}, Payload: j.Payload,
		Label: j.Label, Text: j.Text, Rel: j.Rel, Source: j.Source,
	}
	for name, value := range j.Headers {
		r.Headers.Add(name, value)
	}
	if j.PayloadBase64 != nil {
		r.Payload = string(j.PayloadBase64)
	}
	if string(j.UserData) != "null" {
		r.UserData = j.UserData
	}
	return nil
}
