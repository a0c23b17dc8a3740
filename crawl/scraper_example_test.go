package crawl_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
)

func ExampleScraper() {
	ctx := context.Background()
	scraper, err := crawl.NewScraper(ctx, crawl.Options{
		Markdown: true,
		Fields:   map[string]fields.Field{"price": {Selector: ".price", Type: fields.Number}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer scraper.Close()
	// Scrape does the same for a URL.
	page := strings.NewReader(`<nav>Menu</nav><h1>Kettle</h1><p class="price">$1,299.50</p>`)
	record, err := scraper.Saved(ctx, page, &extract.Request{URL: "kettle.html"}, "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record.Markdown)
	fmt.Println(record.Data["price"])
	// Output:
	// # Kettle
	//
	// $1,299.50
	// 1299.5
}
