package load_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// The two crawls start at different pages, so they load different ones in full.
func TestWordsThatAScriptAddsAreNoChange(t *testing.T) {
	t.Parallel()
	site := New(t, serverShop(`document.body.append("Your cart is empty")`, nothingExtra))
	run := func(opts crawl.Options) (records []*crawl.Record) {
		crawler, err := crawl.New(t.Context(), opts)
		if err != nil {
			t.Fatal(err)
		}
		defer crawler.Close()
		if err := crawler.Run(t.Context(), func(r *crawl.Record) error { records = append(records, r); return nil }); err != nil {
			t.Fatal(err)
		}
		return records
	}
	earlier, plain := run(crawl.Options{StartURLs: []string{site.URL + "/"}}), 0
	since := func(yield func(*crawl.Record, error) bool) {
		for _, record := range earlier {
			if !yield(record, nil) {
				return
			}
		}
	}
	for _, record := range run(crawl.Options{StartURLs: []string{site.URL + "/p/30", site.URL + "/p/31"}, Since: since}) {
		if record.Change != crawl.ChangeSame {
			t.Errorf("%s, read by %s, is %s", record.URL, record.Rendered, record.Change)
		}
		if record.Rendered == "http" {
			plain++
		}
	}
	if plain <= products/2 {
		t.Errorf("only %d pages were read over plain HTTP", plain)
	}
}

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
