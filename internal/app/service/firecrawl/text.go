package firecrawl

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yoink-browser/yoink/crawl"
)

// textTypes are those whose body can stand as Markdown, as that of an llms.txt can.
var textTypes = []string{"text/plain", "text/markdown", "text/x-markdown"}

var fenceLine = regexp.MustCompile("(?m)^ {0,3}```")

func isJSON(mediaType string) bool {
	return mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")
}

func isText(mediaType string) bool { return slices.Contains(textTypes, mediaType) || isJSON(mediaType) }

// keepText gives a text file as it was written, in place of what was made of it.
func (r *reader) keepText(ctx context.Context, page *crawl.Page, doc *Document) error {
	if mediaType, _, _ := mime.ParseMediaType(page.Header().Get("Content-Type")); !isText(mediaType) {
		return nil
	}
	return r.readFile(ctx, page, doc)
}

// readFile reads a response that is no page.
func (r *reader) readFile(ctx context.Context, page *crawl.Page, doc *Document) error {
	mediaType, parameters, _ := mime.ParseMediaType(page.Header().Get("Content-Type"))
	if !isText(mediaType) || !r.wants["markdown"] && !r.wants["rawHtml"] {
		doc.Warning = "the response is not a page, so it has no content"
		return nil
	}
	body, err := page.Body(ctx)
	if err != nil {
		return err
	}
	// A PDF may claim to be text.
	if !strings.HasPrefix(http.DetectContentType(body), "text/") {
		return nil
	}
	encoding, _ := charset.Lookup(parameters["charset"])
	body, _, err = transform.Bytes(unicode.BOMOverride(cmp.Or(encoding, unicode.UTF8).NewDecoder()), body)
	text := string(body)
	if r.wants["markdown"] {
		doc.Markdown = &text
		if isJSON(mediaType) {
			// No line of JSON can start with a backtick, but a response may only claim to be JSON.
			doc.Markdown = new("```json\n" + fenceLine.ReplaceAllString(strings.TrimSpace(text), "    $0") + "\n```")
		}
	}
	if r.wants["rawHtml"] {
		doc.RawHTML = text
	}
	return err
}
