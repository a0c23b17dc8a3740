package crawl_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

// The fixtures are never made again: they stand for the files that users have. Each is a crawl of
// http://shop.test/, whose front page set a cookie and linked to /a and /b, stopped after that page.
func TestACheckpointOfEachVersionResumes(t *testing.T) {
	for version := 1; version <= sqlite.SchemaVersion; version++ {
		resumeFixture(t, fmt.Sprintf("testdata/checkpoint-v%d.db", version))
	}
}

func resumeFixture(t *testing.T, path string) {
	fixture, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	proxy := New(t, Pages{"*": Links("/", "/a?utm_source=again")})
	crawler, err := crawl.New(t.Context(), crawl.Options{
		StartURLs: []string{"http://shop.test/"}, Checkpoint: WriteFile(t, "job.db", string(fixture)), Resume: true,
		Load: load.Options{Browser: browser.Options{Identity: browser.Identity{Proxy: proxy.URL}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer crawler.Close()
	var pages []string
	err = crawler.Run(t.Context(), func(record *crawl.Record) error {
		pages = append(pages, record.URL+" "+record.Title)
		return nil
	})
	slices.Sort(pages)
	if want := []string{"http://shop.test/ Shop", "http://shop.test/a ", "http://shop.test/b "}; err != nil || !slices.Equal(pages, want) {
		t.Errorf("pages = %q, %v; want %q", pages, err, want)
	}
	if hits := proxy.Hits("http://shop.test/a"); len(hits) != 1 || hits[0].Header.Get("Cookie") != "visit=1" {
		t.Errorf("requests for /a = %v, want one with the stored cookie", hits)
	}
}
