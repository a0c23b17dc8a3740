// Package shop serves the benchmark's web shop on loopback, and knows the right title and links of each of its pages.
// The front ends are in testdata/apps/shop.
package shop

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"time"
)

// A Kind is a way to draw the shop. Every kind has the same pages.
type Kind string

// The kinds of shop.
const (
	React  Kind = "react"  // React Router, with data fetched after load
	Vue    Kind = "vue"    // Vue Router, likewise
	Server Kind = "server" // drawn by the server, with a script that draws no links
)

// Kinds lists every kind.
var Kinds = []Kind{React, Vue, Server}

// App names the test app that is the kind's front end.
func (k Kind) App() string { return "shop-" + string(k) }

// Latency delays each document, API call and image.
const Latency = 30 * time.Millisecond

// ReadySelector matches once a page has drawn its data.
const ReadySelector = "main h1"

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
	Pages  map[string]Page
	server *httptest.Server
}

// Start serves a shop of that many products. The folder holds the kind's built front end.
func Start(kind Kind, folder string, products int) (*Shop, error) {
	if products < 1 {
		return nil, fmt.Errorf("a shop needs at least one product, not %d", products)
	}
	views := catalog(products).views()
	handler, err := newSite(kind, folder, views, products)
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(handler)
	s := &Shop{URL: server.URL + "/", Pages: map[string]Page{}, server: server}
	for path, v := range views {
		s.Pages[server.URL+path] = expect(server.URL, v)
	}
	return s, nil
}

// Close stops the shop.
func (s *Shop) Close() { s.server.Close() }

func titleOf(v view) string { return v.Heading() + " | Corner Shop" }

func expect(origin string, v view) Page {
	links := []string{origin + "/"}
	for _, c := range v.Cards() {
		links = append(links, origin+productPath(c.ID))
	}
	for _, number := range v.Lists() {
		links = append(links, origin+listPath(number))
	}
	return Page{Title: titleOf(v), Links: links}
}
