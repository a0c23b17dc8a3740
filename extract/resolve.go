package extract

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// A resolver resolves the links of one page. It parses a base again only when the links move on to another frame.
type resolver struct {
	baseOption, pageURL string
	frameBase           string
	base                weburl.Base
}

func newResolver(baseOption, pageURL string) resolver {
	return resolver{baseOption: baseOption, pageURL: pageURL, base: firstValidBase(baseOption, pageURL)}
}

func firstValidBase(urls ...string) weburl.Base {
	for _, url := range urls {
		if base, err := weburl.NewBase(url); url != "" && err == nil {
			return base
		}
	}
	return weburl.Base{}
}

// resolve returns the URL of a value that was found in m's frame, or the reason that it has none.
func (r *resolver) resolve(value string, m *selectors.Match) (string, Reason) {
	if strings.TrimLeftFunc(value, func(c rune) bool { return c <= ' ' }) == "" {
		return "", ReasonEmpty
	}
	if m.Base != r.frameBase {
		r.frameBase, r.base = m.Base, firstValidBase(r.baseOption, m.Base, r.pageURL)
	}
	href, err := r.base.Resolve(encodeQuery(value, m.Encoding))
	if err != nil {
		return "", ReasonInvalid
	}
	if !weburl.IsHTTP(href) {
		return "", ReasonScheme
	}
	return href, ""
}

// encodeQuery percent-encodes the non-ASCII part of ref's query in a page's legacy encoding, as a browser does.
// The rest of a URL is always UTF-8, and so is the query on a UTF-16 page.
func encodeQuery(ref, label string) string {
	if label == "" {
		return ref
	}
	p := weburl.Split(ref)
	if !strings.ContainsFunc(p.Query, func(c rune) bool { return c >= utf8.RuneSelf }) {
		return ref
	}
	enc, err := htmlindex.Get(label)
	if err != nil {
		return ref
	}
	if name, _ := htmlindex.Name(enc); strings.HasPrefix(name, "utf-") || name == "replacement" {
		return ref
	}
	return ref[:len(ref)-len(p.Query)-len(p.Fragment)] + percentEncode(p.Query, enc.NewEncoder()) + p.Fragment
}

func percentEncode(query string, encoder *encoding.Encoder) string {
	var encodable strings.Builder
	for _, c := range query {
		if _, err := encoder.String(string(c)); err == nil {
			encodable.WriteRune(c)
		} else {
			fmt.Fprintf(&encodable, "%%26%%23%d%%3B", c) // &#…;
		}
	}
	encoded, err := encoder.String(encodable.String()) // In one go, since ISO-2022-JP has state.
	if err != nil {
		return query
	}
	var out strings.Builder
	for _, b := range []byte(encoded) {
		if b >= utf8.RuneSelf || b == '#' {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
