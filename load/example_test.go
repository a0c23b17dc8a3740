package load_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/load"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><a href="/about">About</a>`)
	}))
	defer site.Close()

	ctx := context.Background()
	loader, err := load.New(load.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer loader.Close()
	page, err := loader.Load(ctx, &extract.Request{URL: site.URL})
	if err != nil {
		log.Panic(err)
	}
	defer page.Close()
	requests, err := extract.Links(ctx, page, extract.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(page.Rendered(), requests[0].Text)
	// Output: http About
}
