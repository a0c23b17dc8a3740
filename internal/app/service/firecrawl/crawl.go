package firecrawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const defaultCrawlLimit, longestDelay = 10_000, 60

// A CrawlRequest is the body of POST /v2/crawl.
type CrawlRequest struct {
	URL                    string        `json:"url"`
	Limit                  *int          `json:"limit,omitempty" jsonschema:"the most pages; default 10000"`
	MaxDiscoveryDepth      *int          `json:"maxDiscoveryDepth,omitempty"`
	MaxDepth               *int          `json:"maxDepth,omitempty" jsonschema:"the most segments in a URL's path"`
	DeduplicateSimilarURLs bool          `json:"deduplicateSimilarURLs,omitempty" jsonschema:"without it, pages are compared by their content"`
	Webhook                *Webhook      `json:"webhook,omitempty"`
	IncludePaths           []string      `json:"includePaths,omitempty" jsonschema:"regular expressions in RE2's syntax"`
	ExcludePaths           []string      `json:"excludePaths,omitempty" jsonschema:"regular expressions in RE2's syntax"`
	RegexOnFullURL         bool          `json:"regexOnFullURL,omitempty"`
	Sitemap                string        `json:"sitemap,omitempty" jsonschema:"include (the default), skip or only"`
	IgnoreQueryParameters  bool          `json:"ignoreQueryParameters,omitempty"`
	CrawlEntireDomain      bool          `json:"crawlEntireDomain,omitempty" jsonschema:"without it, only paths below the start"`
	AllowSubdomains        bool          `json:"allowSubdomains,omitempty"`
	AllowExternalLinks     bool          `json:"allowExternalLinks,omitempty"`
	Delay                  float64       `json:"delay,omitempty" jsonschema:"seconds between the pages of a host"`
	MaxConcurrency         *int          `json:"maxConcurrency,omitempty"`
	ScrapeOptions          ScrapeOptions `json:"scrapeOptions,omitzero"`
}

// Apply makes opts this crawl's. Their MaxPages and Concurrency come in as the most that it may ask for.
// landed is where the start's redirects led, if an earlier run has been there.
func (r CrawlRequest) Apply(opts *crawl.Options, landed string) error {
	start, err := Target(r.URL)
	if err != nil {
		return err
	}
	scope, err := newScope(r, start, landed)
	if err := cmp.Or(err, checkSitemap(r.Sitemap), r.ScrapeOptions.Apply(opts), limitConcurrency(opts, r.MaxConcurrency),
		within("limit", r.Limit, 1, math.MaxInt), within("maxDiscoveryDepth", r.MaxDiscoveryDepth, 0, math.MaxInt32),
		within("delay", &r.Delay, 0, longestDelay)); err != nil {
		return err
	}
	if r.isTooDeep(start) {
		return problem.BadRequest("url has more segments in its path than maxDepth, which is %d", *r.MaxDepth)
	}
	opts.MaxPages, opts.MaxDepth = min(valueOr(r.Limit, defaultCrawlLimit), opts.MaxPages), r.MaxDiscoveryDepth
	// Explain keeps the links that robots.txt forbids, for the errors route.
	opts.Sitemap, opts.Strategy, opts.Filter, opts.Explain = r.Sitemap != "skip", filters.All, scope, true
	if r.Delay > 0 {
		opts.Rate = 1 / r.Delay
	}
	var links extract.Options
	first := &extract.Request{URL: start}
	if r.IgnoreQueryParameters || r.DeduplicateSimilarURLs {
		first.UniqueKey = r.keyOf(start)
		links.Transform = func(link *extract.Request) error {
			link.UniqueKey = r.keyOf(link.URL)
			return nil
		}
	}
	read := opts.Router.Default
	opts.StartRequests = []*extract.Request{first}
	opts.Router.Default = func(ctx context.Context, page *crawl.Page) error {
		if page.Depth == 0 {
			scope.landed.Store(new(page.URL()))
		}
		// Another site's page is read, and leads no further.
		if r.Sitemap != "only" && scope.isOnSite(page.URL()) {
			if err := page.EnqueueLinks(ctx, links); err != nil {
				return err
			}
		}
		return read(ctx, page)
	}
	return nil
}

var indexFile = regexp.MustCompile(`/index\.(html|php)$`)

func (r CrawlRequest) keyOf(url string) string {
	if r.DeduplicateSimilarURLs {
		parts := weburl.Split(withoutWWW(url))
		url = "https://" + parts.Host + strings.TrimSuffix(indexFile.ReplaceAllString(parts.Path, ""), "/") + "/" + parts.Query + parts.Fragment
	}
	if r.IgnoreQueryParameters {
		return keyWithoutQuery(url)
	}
	return extract.Key(&extract.Request{URL: url, Method: "GET"}, false)
}

func keyWithoutQuery(url string) string {
	parts := weburl.Split(url)
	return extract.Key(&extract.Request{URL: weburl.Origin(url) + parts.Path + parts.Fragment, Method: "GET"}, false)
}

func checkSitemap(use string) error {
	if use != "" && use != "include" && use != "skip" && use != "only" {
		return problem.BadRequest("sitemap %.100q is not one of include, skip, only", use)
	}
	return nil
}

func limitConcurrency(opts *crawl.Options, most *int) error {
	opts.Concurrency = min(opts.Concurrency, valueOr(most, opts.Concurrency))
	return within("maxConcurrency", most, 1, math.MaxInt32)
}

// A BatchRequest is the body of POST /v2/batch/scrape.
type BatchRequest struct {
	URLs              []string `json:"urls"`
	IgnoreInvalidURLs *bool    `json:"ignoreInvalidURLs,omitempty" jsonschema:"default true"`
	MaxConcurrency    *int     `json:"maxConcurrency,omitempty"`
	Webhook           *Webhook `json:"webhook,omitempty"`
	ScrapeOptions
}

// DropInvalid takes out the URLs that are not valid, and returns them.
func (r *BatchRequest) DropInvalid() (invalid []string, err error) {
	var valid []string
	for _, url := range r.URLs {
		switch _, err := Target(url); {
		case err == nil:
			valid = append(valid, url)
		case valueOr(r.IgnoreInvalidURLs, true):
			invalid = append(invalid, url)
		default:
			return nil, err
		}
	}
	if r.URLs = valid; len(valid) == 0 {
		return nil, problem.BadRequest("urls has no http or https URL")
	}
	return invalid, nil
}

// Apply is as CrawlRequest's. Like a single scrape, a batch reads no robots.txt.
func (r BatchRequest) Apply(opts *crawl.Options) error {
	if len(r.URLs) > opts.MaxPages {
		return problem.BadRequest("there are %d urls, and the limit is %d", len(r.URLs), opts.MaxPages)
	}
	opts.StartRequests, opts.IgnoreRobots, opts.MaxDepth = nil, true, new(0)
	for _, written := range r.URLs {
		href, err := Target(written)
		if err != nil {
			return err
		}
		request := Request(written, href)
		// A crawl's key would merge URLs that differ in a fragment or a tracking parameter. The hash hides any password.
		request.UniqueKey = fmt.Sprintf("%x", sha256.Sum256([]byte(written)))
		opts.StartRequests = append(opts.StartRequests, request)
	}
	return cmp.Or(r.ScrapeOptions.Apply(opts), limitConcurrency(opts, r.MaxConcurrency))
}
