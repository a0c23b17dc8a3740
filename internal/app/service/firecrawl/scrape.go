package firecrawl

import (
	"cmp"
	"image"
	"net/http"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// LongestTimeout is the most time that a request may ask for, in milliseconds.
const LongestTimeout = 300_000

// A ScrapeRequest is the body of POST /v2/scrape.
type ScrapeRequest struct {
	URL string `json:"url"`
	ScrapeOptions
}

// ScrapeOptions say how to load a page, and what to read from it.
type ScrapeOptions struct {
	Formats             []Format          `json:"formats,omitempty" jsonschema:"default markdown"`
	OnlyMainContent     *bool             `json:"onlyMainContent,omitempty" jsonschema:"default true"`
	IncludeTags         []string          `json:"includeTags,omitempty" jsonschema:"CSS selectors for the parts to keep"`
	ExcludeTags         []string          `json:"excludeTags,omitempty" jsonschema:"CSS selectors for the parts to leave out"`
	Headers             map[string]string `json:"headers,omitempty" jsonschema:"sent to the target's host alone"`
	Timeout             *int              `json:"timeout,omitempty" jsonschema:"milliseconds; default 30000 plus the waits"`
	WaitFor             int               `json:"waitFor,omitempty" jsonschema:"milliseconds to wait after the page is ready"`
	SkipTLSVerification bool              `json:"skipTlsVerification,omitempty"`
	Location            Location          `json:"location,omitzero"`
	Actions             []Action          `json:"actions,omitempty"`
}

// Target returns a request's URL in full. One with no scheme gets https.
func Target(url string) (string, error) {
	if url = strings.TrimSpace(url); url == "" {
		return "", problem.BadRequest("url is missing")
	}
	if host, _, _ := strings.Cut(url, "/"); !strings.HasSuffix(host, ":") && strings.Contains(strings.Trim(host, "."), ".") {
		url = "https://" + url
	}
	href, err := weburl.Resolve("", url)
	if err == nil {
		_, err = extract.NewRequest(href)
	}
	if err != nil {
		return "", problem.BadRequest("url %.200q is not an http or https URL", weburl.Mask(url))
	}
	return href, nil
}

// Header returns a request's headers. It refuses Host, with which a public server could be asked for a private site.
func Header(given map[string]string) (http.Header, error) {
	header := http.Header{}
	for name, value := range given {
		if header.Set(name, value); strings.EqualFold(name, "Host") {
			return nil, problem.BadRequest("the header Host %s", notBuilt)
		}
	}
	return header, nil
}

// Apply sets what the options decide of opts. Its handlers read a page's document, and follow no link.
func (o ScrapeOptions) Apply(opts *crawl.Options) error {
	timeout := int(browser.DefaultTimeout.Milliseconds()) + o.WaitFor
	for _, action := range o.Actions {
		timeout += min(max(action.Milliseconds, 0), LongestTimeout)
	}
	timeout = valueOr(o.Timeout, min(timeout, LongestTimeout))
	steps, stepsErr := o.steps()
	header, headerErr := Header(o.Headers)
	r, readerErr := newReader(o)
	languages, locationErr := o.Location.languages()
	timeErr := cmp.Or(within("timeout", o.Timeout, 1, LongestTimeout), within("waitFor", &o.WaitFor, 0, max(timeout-1, 0)))
	if err := cmp.Or(timeErr, stepsErr, headerErr, readerErr, locationErr); err != nil {
		return err
	}
	b := &opts.Load.Browser
	b.Timeout, b.Images = time.Duration(timeout)*time.Millisecond, r.wants["screenshot"]
	b.Identity.Headers, b.Identity.Insecure = header, o.SkipTLSVerification
	b.Identity.Languages, b.Identity.Viewport = languages, image.Pt(r.picture.Viewport.Width, r.picture.Viewport.Height)
	opts.Router.Default, opts.Router.Finish = r.followNothing, r.read
	opts.Router.DefaultSpec.Steps, opts.SaveHTML = steps, r.wants["rawHtml"]
	opts.Product = r.wants["product"]
	if opts.Markdown = r.wants["markdown"]; opts.Markdown {
		if opts.Content, opts.Without = sourceOf(r.include), sourceOf(r.exclude); r.include == nil && !r.mainOnly {
			opts.Content = "body"
		}
	}
	return nil
}

// WithoutSecrets returns the options that are needed to show a document or an error.
func (o ScrapeOptions) WithoutSecrets() ScrapeOptions {
	kept := ScrapeOptions{Formats: o.Formats, WaitFor: o.WaitFor}
	for _, action := range o.Actions {
		kept.Actions = append(kept.Actions, Action{Type: action.Type})
	}
	return kept
}

// anyOf returns nil for no selectors.
func anyOf(option string, list ...string) (*selectors.Selector, error) {
	if len(list) == 0 {
		return nil, nil
	}
	selector, err := selectors.Parse("css=" + strings.Join(list, ", "))
	if err != nil {
		return nil, problem.BadRequest("%s: %v", option, err)
	}
	return selector, nil
}

func sourceOf(selector *selectors.Selector) string {
	if selector == nil {
		return ""
	}
	return selector.String()
}
