package firecrawl

import (
	"cmp"
	"context"
	"fmt"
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
	anchors, _ = selectors.Parse(extract.DefaultSelector)
	icons, _   = selectors.Parse(`link[rel~="icon" i]`)
	nothing, _ = selectors.Parse(":not(*)")
)

// A reader saves the parts of a Document that a record has no field for.
type reader struct {
	options          ScrapeOptions
	wants            map[string]bool
	mainOnly         bool
	picture          Format
	include, exclude *selectors.Selector
	// keptLinks matches the links outside what is excluded.
	keptLinks  *selectors.Selector
	attributes []attributeQuery
}

type attributeQuery struct {
	AttributeSelector
	parsed *selectors.Selector
}

func newReader(o ScrapeOptions) (*reader, error) {
	include, includeErr := anyOf("includeTags", o.IncludeTags...)
	exclude, excludeErr := anyOf("excludeTags", o.ExcludeTags...)
	r := &reader{options: o, wants: o.wants(), mainOnly: valueOr(o.OnlyMainContent, true), include: include, exclude: exclude, keptLinks: anchors}
	if exclude != nil {
		excluded := strings.Join(o.ExcludeTags, ", ")
		r.keptLinks, excludeErr = anyOf("excludeTags", fmt.Sprintf(":is(%s):not(%[2]s, :is(%[2]s) *)", extract.DefaultSelector, excluded))
	}
	for _, format := range o.Formats {
		if format.Type == "screenshot" {
			r.picture = format
		}
		if format.Type == "attributes" && len(format.Selectors) == 0 {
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
	return r, cmp.Or(includeErr, excludeErr, within("quality", r.picture.Quality, 1, 100))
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
		err = cmp.Or(r.readPage(ctx, page, &doc), r.keepText(ctx, page, &doc))
		doc.Warning = strings.Join(append(page.Warnings(), r.options.Location.warnings()...), "; ")
		doc.Actions = resultsOf(r.options.Actions, page.StepResults())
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
	err = readMeta(ctx, page, doc.Metadata)
	if found := distinctURLs(values(icons, "href", asURL)); len(found) > 0 {
		doc.Metadata["favicon"] = found[0]
	}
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
	// The record lists all of a page's links, or none if it has failed.
	if r.wants["links"] && (hasFailed || r.exclude != nil) {
		doc.Links = distinctURLs(values(r.keptLinks, "href", asURL))
	}
	if err == nil && r.wants["html"] {
		doc.HTML, err = r.cleanHTML(ctx, page)
	}
	if err == nil && r.wants["screenshot"] && !hasFailed {
		doc.Screenshot, err = r.picture.screenshot(ctx, page)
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
