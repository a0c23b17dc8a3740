package extract_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/selectors"
)

const shop = `<nav><a href="/about">About</a></nav>
<main>
	<a href="/p/1">Lamp</a> <a href="/p/1#reviews">Reviews</a> <a href="/p/2">Sold out</a>
	<a href="https://ads.example/">Offer</a>
</main>`

func ExampleLinks() {
	page, err := selectors.ParseHTML(strings.NewReader(shop), "https://shop.example/", "text/html")
	if err != nil {
		log.Fatal(err)
	}
	requests, err := extract.Links(context.Background(), page, extract.Options{
		Selector: "//main//a",
		Label:    "product",
		Transform: func(r *extract.Request) error {
			if r.Text == "Sold out" {
				return extract.Skip
			}
			r.Headers.Set("X-Job", "7")
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range requests {
		fmt.Println(r.URL, r.Label, r.Headers)
	}
	// Output: https://shop.example/p/1 product map[X-Job:[7]]
}

func ExampleAll() {
	page, err := selectors.ParseHTML(strings.NewReader(shop), "https://shop.example/", "text/html")
	if err != nil {
		log.Fatal(err)
	}
	explain := func(d extract.Drop) { fmt.Println(d.Reason, d.Request.URL) }
	for r, err := range extract.All(context.Background(), page, extract.Options{Limit: 2, OnDrop: explain}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("kept", r.URL)
	}
	// Output:
	// kept https://shop.example/about
	// kept https://shop.example/p/1
	// duplicate https://shop.example/p/1#reviews
	// limit https://shop.example/p/2
	// strategy https://ads.example/
}
