package mcptools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

const (
	defaultPages, mostPages = 20, 500
	// crawlTime ends a crawl well before the minute after which clients give up on a call.
	crawlTime = 40 * time.Second
	// checkTime leaves a check some time for the links of its last pages.
	checkTime = 50 * time.Second
)

type scrapeInput struct {
	Target
	WholePage bool   `json:"whole_page,omitempty" jsonschema:"keep menus and footers, and not only the main content"`
	Content   string `json:"content,omitempty" jsonschema:"a CSS selector for the parts to read"`
	WaitFor   string `json:"wait_for,omitempty" jsonschema:"a selector to wait for; seldom needed"`
	Product   bool   `json:"product,omitempty" jsonschema:"also give the price, SKU and stock of the page's product, as JSON"`
}

func (t *Tools) scrape(ctx context.Context, in scrapeInput) (string, error) {
	r := firecrawl.ScrapeRequest{URL: in.URL}
	if r.OnlyMainContent = new(!in.WholePage); in.Content != "" {
		r.IncludeTags = []string{in.Content}
	}
	if in.WaitFor != "" {
		r.Actions = []firecrawl.Action{{Type: "wait", Selector: in.WaitFor}}
	}
	if in.Product {
		r.Formats = []firecrawl.Format{{Type: "markdown"}, {Type: "product"}}
	}
	doc, err := t.service.Scrape(ctx, r)
	if err != nil {
		return "", err
	}
	if failure, failed := doc.Metadata["error"]; failed {
		return "", fmt.Errorf("the site answered %v", failure)
	}
	return pageText(doc), nil
}

func pageText(doc *firecrawl.Document) string {
	text := fmt.Sprintf("URL: %v\nTitle: %v\n", doc.Metadata["url"], doc.Metadata["title"])
	if failure, failed := doc.Metadata["error"]; failed {
		return text + "Error: " + reword(fmt.Sprint(failure)) + "\n"
	}
	if doc.Warning != "" {
		text += "Warning: " + reword(doc.Warning) + "\n"
	}
	if doc.Product != nil {
		encoded, _ := plainjson.Marshal(doc.Product) // plain data
		text += "Product: " + string(encoded) + "\n"
	}
	return text + "\n" + *doc.Markdown + "\n"
}

type linksInput struct {
	Target
	Selector string   `json:"selector,omitempty" jsonschema:"a CSS or XPath selector for the links; default a"`
	Strategy string   `json:"strategy,omitempty" jsonschema:"how far links may lead: all, same-domain, same-hostname (the default) or same-origin"`
	Include  []string `json:"include,omitempty" jsonschema:"keep only URLs that match one of these, each a substring or a pattern with *"`
	Exclude  []string `json:"exclude,omitempty" jsonschema:"drop URLs that match one of these"`
	Limit    int      `json:"limit,omitempty" jsonschema:"the most links"`
	Scroll   bool     `json:"scroll,omitempty" jsonschema:"scroll through the page, for an endless list"`
}

func (t *Tools) extractLinks(ctx context.Context, in linksInput) (string, error) {
	follow := job.Follow{Selector: in.Selector, Strategy: in.Strategy, Include: in.Include, Exclude: in.Exclude, Limit: in.Limit}
	found, err := t.service.Extract(ctx, service.ExtractRequest{URL: in.URL, Follow: follow, Scroll: in.Scroll})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Links on %s: %d\n", found.URL, len(found.Links))
	for _, warning := range found.Warnings {
		fmt.Fprintf(&text, "Warning: %s\n", reword(warning))
	}
	for _, link := range found.Links {
		fmt.Fprintf(&text, "\n%s %s", link.URL, link.Text)
	}
	return text.String(), nil
}

type crawlInput struct {
	Target
	Limit     int      `json:"limit,omitempty" jsonschema:"the most pages; default 20, and at most 500"`
	Depth     *int     `json:"depth,omitempty" jsonschema:"the most links between url and a page"`
	Include   []string `json:"include,omitempty" jsonschema:"regular expressions, of which a page's path must match one"`
	Exclude   []string `json:"exclude,omitempty" jsonschema:"regular expressions for the paths to leave out"`
	WholeSite bool     `json:"whole_site,omitempty" jsonschema:"also go to the site's pages that are not below url"`
}

func pageLimit(given, fallback int) (int, error) {
	if given < 0 || given > mostPages {
		return 0, problem.BadRequest("limit is %d: it must be from 1 to %d", given, mostPages)
	}
	return cmp.Or(given, fallback), nil
}

func (t *Tools) crawl(ctx context.Context, in crawlInput) (string, error) {
	limit, err := pageLimit(in.Limit, defaultPages)
	if err != nil {
		return "", err
	}
	r := firecrawl.CrawlRequest{URL: in.URL, Limit: &limit, MaxDiscoveryDepth: in.Depth, IncludePaths: in.Include, ExcludePaths: in.Exclude, CrawlEntireDomain: in.WholeSite}
	var kept []*crawl.Record
	var pages, size int
	chooser, addresses := firecrawl.AddressChooser{}, firecrawl.BetterAddresses{}
	end, err := t.service.Crawl(ctx, r, crawlTime, func(record *crawl.Record) error {
		if chooser.IsBetter(record) {
			addresses[record.DuplicateOf] = firecrawl.Address{record.URL, record.FinalURL}
		}
		if firecrawl.IsDuplicate(record) {
			return nil
		}
		pages++
		if size <= mostParts*partSize {
			kept, size = append(kept, record), size+len(pageText(r.ScrapeOptions.Document(record)))
		}
		return nil
	})
	var text strings.Builder
	for _, record := range kept {
		text.WriteString("\n---\n\n" + pageText(r.ScrapeOptions.Document(addresses.Apply(record))))
	}
	summary := fmt.Sprintf("Pages read: %d\n", pages)
	return summary + describeRest(end, "read", limit) + text.String(), err
}

// describeRest says how many pages a crawl has left, and why.
func describeRest(end service.Ending, done string, limit int) string {
	switch {
	case end.Queued == 0:
		return ""
	case end.Outage != "":
		return fmt.Sprintf("Pages found but not %s: %d\nWarning: %s\n", done, end.Queued, reword(end.Outage))
	}
	return fmt.Sprintf("Pages found but not %s, since a call ends at %d pages or after %v: %d\n", done, limit, crawlTime, end.Queued)
}
