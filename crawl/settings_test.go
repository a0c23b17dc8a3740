package crawl_test

import (
	"errors"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAResumeThatWouldReshapeRecordsIsRefused(t *testing.T) {
	site := New(t, Pages{"/": Links("/a"), "/a": "leaf"})
	first := crawl.Options{StartURLs: []string{site.URL}, Checkpoint: filepath.Join(t.TempDir(), "job.db"), MaxPages: 1, Resume: true}
	crawlSite(t, site, first)
	for option, change := range map[string]func(*crawl.Options){
		"SaveHTML": func(o *crawl.Options) { o.SaveHTML = true },
		"Scroll":   func(o *crawl.Options) { o.Load.Browser.Scroll = true },
		"MaxDepth": func(o *crawl.Options) { o.MaxDepth = new(0) },
	} {
		opts := first
		change(&opts)
		_, err := crawl.New(t.Context(), opts)
		if refusal, is := errors.AsType[*crawl.OptionError](err); !is || refusal.Option != option {
			t.Errorf("a resume with a new %s gave %v", option, err)
		}
	}
	first.MaxPages, first.Rate, first.Fields = 0, 100, map[string]fields.Field{}
	crawlSite(t, site, first).wantPages(t, "/", "/a")
}

func TestA304DoesNotStandForAPageThatIsNowScrolled(t *testing.T) {
	site := New(t, Pages{"/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "index.html", time.Unix(1e9, 0), strings.NewReader("<p>Tea"))
	})})
	checkpoint := filepath.Join(t.TempDir(), "job.db")
	crawlSite(t, site, crawl.Options{Checkpoint: checkpoint})
	earlier, err := crawl.OpenCheckpoint(t.Context(), checkpoint, "")
	if err != nil {
		t.Fatal(err)
	}
	defer earlier.Close()
	for _, scroll := range []bool{false, true} {
		opts := crawl.Options{Since: earlier.Records(t.Context())}
		opts.Load.Browser.Scroll = scroll
		crawlSite(t, site, opts)
		hits := site.Hits("/")
		equal(t, "the request is conditional", hits[len(hits)-1].Header.Get("If-None-Match") != "", !scroll)
	}
}

func TestABadOptionIsNamedAsAValue(t *testing.T) {
	_, err := crawl.New(t.Context(), crawl.Options{StartURLs: []string{"http://shop.test/"}, MaxPages: -1})
	if refusal, is := errors.AsType[*crawl.OptionError](err); !is || refusal.Option != "MaxPages" || !errors.Is(err, crawl.ErrOptions) {
		t.Errorf("got %v", err)
	}
}
