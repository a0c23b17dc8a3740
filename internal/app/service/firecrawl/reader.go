package firecrawl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/draw"
	"image/png"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

var (
	// The selectors are valid.
	root, _    = selectors.Parse("html")
	images, _  = selectors.Parse("img")
	anchors, _ = selectors.Parse("a")
	nothing, _ = selectors.Parse(":not(*)")

	viewport = image.Rect(0, 0, 1280, 720)
)

// A reader saves the parts of a Document that a record has no field for.
type reader struct {
	wants              map[string]bool
	mainOnly, fullPage bool
	include, exclude   *selectors.Selector
	attributes         []attributeQuery
}

type attributeQuery struct {
	AttributeSelector
	parsed *selectors.Selector
}

func newReader(o ScrapeOptions) (*reader, error) {
	include, includeErr := anyOf("includeTags", o.IncludeTags...)
	exclude, excludeErr := anyOf("excludeTags", o.ExcludeTags...)
	r := &reader{wants: o.wants(), mainOnly: valueOr(o.OnlyMainContent, true), include: include, exclude: exclude}
	for _, format := range o.Formats {
		if r.fullPage = r.fullPage || format.FullPage; format.Type == "attributes" && len(format.Selectors) == 0 {
			return nil, problem.BadRequest("the format attributes needs selectors")
		}
		for _, asked := range format.Selectors {
			parsed, err := anyOf("attributes", asked.Selector)
			if err != nil || asked.Attribute == "" {
				return nil, cmp.Or(err, problem.BadRequest("attributes: the selector %.100q has no attribute", asked.Selector))
			}
			r.attributes = append(r.attributes, attributeQuery{asked, parsed})
		}
	}
	return r, cmp.Or(includeErr, excludeErr)
}

func (o ScrapeOptions) wants() map[string]bool {
	wants := map[string]bool{"markdown": len(o.Formats) == 0}
	for _, format := range o.Formats {
		wants[format.Type] = true
	}
	return wants
}

// followNothing has the record list the page's links, if they are wanted.
func (r *reader) followNothing(ctx context.Context, page *crawl.Page) (err error) {
	if r.wants["links"] {
		_, err = page.ExtractLinks(ctx, extract.Options{Strategy: filters.All})
	}
	return err
}

// read comes last, when the page's warnings are all known.
func (r *reader) read(ctx context.Context, page *crawl.Page) (err error) {
	doc := Document{Metadata: map[string]any{"contentType": page.Header().Get("Content-Type")}}
	switch {
	case page.IsHTML():
		err = r.readPage(ctx, page, &doc)
		doc.Warning = strings.Join(page.Warnings(), "; ")
	case page.StatusCode() < http.StatusBadRequest:
		err = r.readFile(ctx, page, &doc)
	}
	return cmp.Or(err, page.Save(savedDocument, doc))
}

func (r *reader) readPage(ctx context.Context, page *crawl.Page, doc *Document) (err error) {
	values := func(selector *selectors.Selector, attribute string, value func(selectors.Match) string) []string {
		found := []string{}
		for match, failure := range page.Matches(ctx, selector, attribute) {
			if err = cmp.Or(err, failure); failure == nil {
				found = append(found, value(match))
			}
		}
		return found
	}
	asWritten := func(match selectors.Match) string { return match.Value }
	asURL := func(match selectors.Match) string { return resolved(match.Base, match.Value) }
	hasFailed := page.StatusCode() >= http.StatusBadRequest
	if languages := values(root, "lang", asWritten); len(languages) > 0 {
		doc.Metadata["language"] = languages[0]
	}
	if r.wants["images"] {
		doc.Images = distinctURLs(values(images, "src", asURL))
	}
	for _, query := range r.attributes {
		doc.Attributes = append(doc.Attributes, AttributeValues{query.AttributeSelector, values(query.parsed, query.Attribute, asWritten)})
	}
	// The record of a page that has failed lists none.
	if r.wants["links"] && hasFailed {
		doc.Links = distinctURLs(values(anchors, "href", asURL))
	}
	if err == nil && r.wants["html"] {
		doc.HTML, err = r.cleanHTML(ctx, page)
	}
	if err == nil && r.wants["screenshot"] && !hasFailed {
		doc.Screenshot, err = r.screenshot(ctx, page)
	}
	return err
}

// resolved leaves a value that is no URL as it is.
func resolved(base, value string) string {
	if href, err := weburl.Resolve(base, value); err == nil && value != "" {
		return href
	}
	return value
}

func distinctURLs(values []string) []string {
	urls, seen := []string{}, map[string]bool{}
	for _, value := range values {
		if weburl.IsHTTP(value) && !seen[value] {
			urls, seen[value] = append(urls, value), true
		}
	}
	return urls
}

func (r *reader) screenshot(ctx context.Context, page *crawl.Page) (string, error) {
	encoded, err := page.Screenshot(ctx, nothing, "href", nil)
	if err == nil && !r.fullPage {
		encoded, err = firstScreen(encoded)
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded), err
}

func firstScreen(encoded []byte) ([]byte, error) {
	whole, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	screen := image.NewRGBA(viewport.Intersect(whole.Bounds()))
	draw.Draw(screen, screen.Rect, whole, image.Point{}, draw.Src)
	var cropped bytes.Buffer
	err = png.Encode(&cropped, screen)
	return cropped.Bytes(), err
}
