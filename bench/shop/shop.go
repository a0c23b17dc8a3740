// Package shop serves the benchmark's web shop on loopback, and knows the right title and links of each of its pages.
// The front ends are in testdata/apps/shop and bench/frameworks.
package shop

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"
)

// Latency delays each document, API call and image.
const Latency = 30 * time.Millisecond

// A Page is what a crawler should find at a URL.
type Page struct {
	Title string
	// Links holds absolute URLs in document order.
	Links []string
}

// Matches reports whether a crawler read the page right. The order and repeats of links don't matter.
func (p Page) Matches(title string, links []string) bool {
	return title == p.Title && slices.Equal(distinct(links), distinct(p.Links))
}

func distinct(links []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(links)))
}

// A Shop is a running shop.
type Shop struct {
	// URL is the home page.
	URL string
	// Pages has every page, by URL.
	Pages map[string]Page
	// Rare is the page that only one link leads to, which is fetched after hydration. Only the framework shops have one.
	Rare string
	Kind Kind

	site   *site
	server *httptest.Server
}

// Start serves a shop of that many products. The folder holds the kind's built front end.
func Start(kind Kind, folder string, products int) (*Shop, error) {
	if err := checkSize(products); err != nil {
		return nil, err
	}
	stock := newInventory(kind, products)
	handler, err := newSite(kind, folder, stock)
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(handler)
	s := &Shop{URL: server.URL + "/", Pages: map[string]Page{}, Kind: kind, site: handler, server: server}
	for path, v := range stock.views {
		s.Pages[server.URL+path] = expect(server.URL, v, stock.offers[path])
	}
	if stock.rare != "" {
		s.Rare = server.URL + stock.rare
	}
	return s, nil
}

func checkSize(products int) error {
	if products < 1 {
		return fmt.Errorf("a shop needs at least one product, not %d", products)
	}
	return nil
}

// Handler returns what the shop's server runs, for a proxy to stand in front of.
func (s *Shop) Handler() http.Handler { return s.site }

// Requests counts the requests so far.
func (s *Shop) Requests() int { return int(s.site.requests.Load()) }

// Close stops the shop.
func (s *Shop) Close() {
	s.server.Close()
	if s.site.next != nil {
		s.site.next.stop()
	}
}

func titleOf(v view) string { return v.Heading() + " | Corner Shop" }

func expect(origin string, v view, offers []card) Page {
	links := []string{origin + "/"}
	for _, c := range v.Cards() {
		links = append(links, origin+productPath(c.ID))
	}
	for _, number := range v.Lists() {
		links = append(links, origin+listPath(number))
	}
	for _, c := range offers {
		links = append(links, origin+productPath(c.ID))
	}
	return Page{Title: titleOf(v), Links: links}
}
