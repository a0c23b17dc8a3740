package firecrawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const defaultMapLimit, defaultMapTimeout = 5000, 60_000

// MostVariants is how many queries of one path are visited when queries are ignored. A list's later pages lead to new
// links, but a calendar has no end.
const MostVariants = 25

// A MapRequest is the body of POST /v2/map.
type MapRequest struct {
	URL                   string            `json:"url"`
	Search                string            `json:"search,omitempty" jsonschema:"words that a link's URL, title or description must all have"`
	Sitemap               string            `json:"sitemap,omitempty" jsonschema:"include (the default), skip or only"`
	IncludeSubdomains     *bool             `json:"includeSubdomains,omitempty" jsonschema:"default true"`
	IgnoreQueryParameters *bool             `json:"ignoreQueryParameters,omitempty" jsonschema:"default true"`
	FilterByPath          *bool             `json:"filterByPath,omitempty" jsonschema:"only paths below the start; default true"`
	Headers               map[string]string `json:"headers,omitempty"`
	Location              Location          `json:"location,omitzero"`
	Limit                 *int              `json:"limit,omitempty" jsonschema:"default 5000"`
	Timeout               *int              `json:"timeout,omitempty" jsonschema:"milliseconds; default 60000"`
}

// A MapLink is one page of a site. It has a title only if it was visited.
type MapLink struct {
	URL         string `json:"url"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
}

// ErrMapFull ends the crawl of a Map that has as many links as it needs.
var ErrMapFull = errors.New("the map is full")

// A Map gathers the pages that a crawl hears of, whether or not it gets to visit them.
type Map struct {
	request     MapRequest
	limit, most int
	// forbids asks the crawl's robots.txt files.
	forbids func(url string) bool

	mu    sync.Mutex
	byKey map[string]*mapEntry
	order []*mapEntry
	// dead counts the entries that have failed, redirect or are duplicates.
	dead int
	// best has the entry that stands for each original and its duplicates.
	best map[string]*mapEntry
}

type mapEntry struct {
	MapLink
	dead bool
	// order is the AddressOrder of the record that gave the link.
	order string
	// variants has the queries that were let through, and one more once the path is capped.
	variants []string
}

// Apply makes opts those of the crawl that fills the Map, whose Add is to get each record.
func (r MapRequest) Apply(opts *crawl.Options) (*Map, error) {
	start, err := Target(r.URL)
	header, headerErr := Header(r.Headers)
	languages, locationErr := r.Location.languages()
	rangeErr := cmp.Or(within("limit", r.Limit, 1, opts.MaxPages), within("timeout", r.Timeout, 1, LongestTimeout))
	if err := cmp.Or(err, checkSitemap(r.Sitemap), rangeErr, headerErr, locationErr); err != nil {
		return nil, err
	}
	opts.Load.Browser.Identity.Headers, opts.Load.Browser.Identity.Languages = header, languages
	var landed atomic.Pointer[string]
	landed.Store(&start)
	m := &Map{request: r, limit: valueOr(r.Limit, defaultMapLimit), most: opts.MaxPages, byKey: map[string]*mapEntry{}, best: map[string]*mapEntry{}}
	opts.StartURLs, opts.Sitemap = []string{start}, r.Sitemap != "skip"
	opts.MaxTime = time.Duration(valueOr(r.Timeout, defaultMapTimeout)) * time.Millisecond
	if valueOr(r.IncludeSubdomains, true) {
		opts.Strategy = filters.SameDomain
	}
	// The filter sees each link and each entry of a sitemap that is on the site.
	opts.Filter = filters.Func(func(url string) bool {
		if m.forbids(url) || valueOr(r.FilterByPath, true) && !isBelow(start, url) && !isBelow(*landed.Load(), url) {
			return false
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		entry := m.entry(url)
		return entry != nil && r.Sitemap != "only" && m.admitsVariant(entry, weburl.Split(url).Query)
	})
	opts.Router.Default = func(ctx context.Context, page *crawl.Page) error {
		if page.Depth == 0 {
			landed.Store(new(page.URL()))
		}
		if r.Sitemap == "only" {
			return nil
		}
		return page.EnqueueLinks(ctx, extract.Options{})
	}
	if r.Sitemap != "only" {
		m.entry(start)
	}
	return m, nil
}

// Follow must be given the crawl before it runs.
func (m *Map) Follow(crawler *crawl.Crawler) { m.forbids = crawler.RobotsForbid }

func (m *Map) admitsVariant(entry *mapEntry, query string) bool {
	if query == "" || !valueOr(m.request.IgnoreQueryParameters, true) {
		return true
	}
	if !slices.Contains(entry.variants, query) && len(entry.variants) <= MostVariants {
		entry.variants = append(entry.variants, query)
	}
	return slices.Contains(entry.variants[:min(len(entry.variants), MostVariants)], query)
}

// Capped counts the paths of which some queries were not visited.
func (m *Map) Capped() (paths int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, entry := range m.order {
		if len(entry.variants) > MostVariants {
			paths++
		}
	}
	return paths
}

// entry returns nil for a new URL that there is no room for.
func (m *Map) entry(url string) *mapEntry {
	key := extract.Key(&extract.Request{URL: url, Method: "GET"}, false)
	if valueOr(m.request.IgnoreQueryParameters, true) {
		key = keyWithoutQuery(url)
	}
	if m.byKey[key] == nil && len(m.order) < m.most {
		m.byKey[key] = &mapEntry{MapLink: MapLink{URL: withoutAnchor(url)}}
		m.order = append(m.order, m.byKey[key])
	}
	return m.byKey[key]
}

// withoutAnchor keeps a fragment that is a route, and drops a login.
func withoutAnchor(url string) string {
	parts := weburl.Split(url)
	url = strings.Replace(url, parts.Userinfo, "", 1)
	if strings.HasPrefix(parts.Fragment, "#/") || strings.HasPrefix(parts.Fragment, "#!") {
		return url
	}
	return strings.TrimSuffix(url, parts.Fragment)
}

// Add takes note of a visited page. It returns ErrMapFull when the crawl can end.
func (m *Map) Add(record *crawl.Record) error {
	if m.request.Sitemap == "only" {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	asked, landed := m.entry(record.URL), (*mapEntry)(nil)
	if record.Error == "" {
		landed = m.entry(record.FinalURL)
	}
	// Of the URLs that differ in their query alone, any that works will do.
	if asked != nil && asked != landed && !asked.dead && asked.URL == withoutAnchor(record.URL) && asked.Title == "" {
		asked.dead = true
		m.dead++
	}
	if landed != nil && (landed.Title == "" || weburl.Split(record.FinalURL).Query == "") {
		if landed.dead {
			m.dead--
		}
		landed.MapLink, landed.dead = MapLink{withoutAnchor(record.FinalURL), record.Title, record.Metadata["description"]}, false
		landed.order = record.AddressOrder()
		// An entry that stands for every query of a path is no duplicate because one of them is.
		if weburl.Split(record.FinalURL).Query == "" || !valueOr(m.request.IgnoreQueryParameters, true) {
			m.keepBest(record.Original(), landed)
		}
	}
	if m.request.Search == "" && len(m.order)-m.dead >= m.limit {
		return ErrMapFull
	}
	return nil
}

// keepBest leaves one entry for a page and its duplicates.
func (m *Map) keepBest(original string, entry *mapEntry) {
	best := cmp.Or(m.best[original], entry)
	if entry.order < best.order {
		best, entry = entry, best
	}
	m.best[original] = best
	if entry != best && !entry.dead {
		entry.dead = true
		m.dead++
	}
}

// Links returns the pages in the order in which they were found.
func (m *Map) Links() []MapLink {
	m.mu.Lock()
	defer m.mu.Unlock()
	links, words := []MapLink{}, strings.Fields(strings.ToLower(m.request.Search))
	for _, entry := range m.order {
		text := strings.ToLower(entry.URL + " " + entry.Title + " " + entry.Description)
		// Another host's rules may have been read only after its link was found.
		if !entry.dead && !m.forbids(entry.URL) && len(links) < m.limit && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			links = append(links, entry.MapLink)
		}
	}
	return links
}
