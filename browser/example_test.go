package browser_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<body><script>setTimeout(() => document.body.innerHTML = "<a href=/p/1>Drawn late</a>", 200)</script>`)
	}))
	defer site.Close()

	ctx := context.Background()
	b, err := browser.New(ctx, browser.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	page, err := b.Open(ctx, site.URL)
	if err != nil {
		log.Panic(err)
	}
	defer page.Close()
	requests, err := extract.Links(ctx, page, extract.Options{Selector: "//body/a"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(requests[0].Text)
	// Output: Drawn late
}
