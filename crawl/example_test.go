package crawl_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
)

func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><a class="item" href="/kettle">Kettle</a> <b class="price">€24</b>`)
	}))
	defer shop.Close()

	router := crawl.Router{
		Default: func(ctx context.Context, page *crawl.Page) error {
			return page.EnqueueLinks(ctx, extract.Options{Selector: "a.item", Label: "product"})
		},
		Routes: map[string]crawl.Handler{
			"product": func(ctx context.Context, page *crawl.Page) error {
				price, _, err := page.Text(ctx, ".price")
				if err != nil {
					return err
				}
				return page.Save("price", price)
			},
		},
	}

	ctx := context.Background()
	crawler, err := crawl.New(ctx, crawl.Options{StartURLs: []string{shop.URL}, Router: router})
	if err != nil {
		log.Fatal(err)
	}
	defer crawler.Close()
	err = crawler.Run(ctx, func(record *crawl.Record) error {
		fmt.Printf("%d %q %v\n", record.Depth, record.Label, record.Data)
		return nil
	})
	if err != nil {
		log.Print(err)
	}
	// Output:
	// 0 "" map[]
	// 1 "product" map[price:€24]
}

// A handler can hand the page's tab to chromedp.
func ExamplePage_Tab() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><button onclick="this.textContent = 'In stock'">Check</button>`)
	}))
	defer site.Close()

	checkStock := func(ctx context.Context, page *crawl.Page) error {
		tab, err := page.Tab(ctx)
		if err != nil {
			return err
		}
		if err := chromedp.Do(tab, chromedp.Click("button")); err != nil {
			return err
		}
		stock, _, err := page.Text(ctx, "button")
		return errors.Join(err, page.Save("stock", stock))
	}

	ctx := context.Background()
	crawler, err := crawl.New(ctx, crawl.Options{StartURLs: []string{site.URL}, Router: crawl.Router{Default: checkStock}})
	if err != nil {
		log.Fatal(err)
	}
	defer crawler.Close()
	err = crawler.Run(ctx, func(record *crawl.Record) error {
		fmt.Println(record.Data["stock"])
		return nil
	})
	if err != nil {
		log.Print(err)
	}
	// Output: In stock
}
