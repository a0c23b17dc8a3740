package firecrawl

import (
	"context"
	"mime"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/yoink-browser/yoink/crawl"
)

// textTypes are those whose body can stand as Markdown, as that of an llms.txt can.
var textTypes = []string{"text/plain", "text/markdown", "text/x-markdown"}

// readFile reads a response that is no page.
func (r *reader) readFile(ctx context.Context, page *crawl.Page, doc *Document) error {
	mediaType, parameters, _ := mime.ParseMediaType(page.Header().Get("Content-Type"))
	if !slices.Contains(textTypes, mediaType) || !r.wants["markdown"] && !r.wants["rawHtml"] {
		doc.Warning = "the response is not a page, so it has no content"
		return nil
	}
	body, err := page.Body(ctx)
	if encoding, _ := charset.Lookup(parameters["charset"]); err == nil && encoding != nil {
		body, err = encoding.NewDecoder().Bytes(body)
	}
	text := strings.TrimPrefix(strings.ToValidUTF8(string(body), "\uFFFD"), "\uFEFF")
	if r.wants["markdown"] {
		doc.Markdown = &text
	}
	if r.wants["rawHtml"] {
		doc.RawHTML = text
	}
	return err
}
