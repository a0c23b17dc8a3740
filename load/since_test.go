package load_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAChangeInAFrameIsAChange(t *testing.T) {
	t.Parallel()
	var text atomic.Value
	site := New(t, Pages{"/": "<h1>Manual</h1><iframe src=/chapter></iframe>", "/chapter": By(func(*http.Request) any { return text.Load() })})
	hashWith := func(chapter string) string {
		text.Store(chapter)
		scraper, err := crawl.NewScraper(t.Context(), crawl.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer scraper.Close()
		record, err := scraper.Scrape(t.Context(), &extract.Request{URL: site.URL + "/"})
		if err != nil {
			t.Fatal(err)
		}
		return record.ContentHash
	}
	if first := hashWith("Boil it<footer>9:00</footer>"); first == hashWith("Steep it") || first != hashWith("Boil it<footer>9:01</footer>") {
		t.Error("the hash does not follow the frame's main text")
	}
}
