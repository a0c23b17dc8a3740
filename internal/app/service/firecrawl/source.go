package firecrawl

import (
	"encoding/json"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Request returns the Request for href, the Target of a caller's URL. It keeps the URL as it was written, by which clients match up documents.
func Request(written, href string) *extract.Request {
	if masked := weburl.Mask(href); masked != href {
		written = masked
	}
	return &extract.Request{URL: href, UserData: quoted(written)}
}

// SourceURL returns the URL as the caller wrote it, or for a page that a crawl has found, url.
func SourceURL(url string, userData json.RawMessage) string {
	_ = json.Unmarshal(userData, &url) // without any, url stays
	return url
}
