package crawl_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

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
