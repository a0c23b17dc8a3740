package load_test

import (
	"testing"

	"github.com/yoink-browser/yoink/crawl"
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
