package crawl_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestAResumeKeepsCookiesAndMayRaiseMaxPages(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		site := New(t, Pages{"/": Reply(200, Links("/a"), "Set-Cookie", "visit=1"), "/a": "a"})
		opts := crawl.Options{Load: mode, MaxPages: 1, Checkpoint: filepath.Join(t.TempDir(), "job.db")}
		crawlSite(t, site, opts).wantPages(t, "/")
		opts.MaxPages, opts.Resume = 5, true
		crawlSite(t, site, opts).wantPages(t, "/", "/a")
		equal(t, "requests for the first page", len(site.Hits("/")), 1)
		equal(t, "cookie", site.Hits("/a")[0].Header.Get("Cookie"), "visit=1")
		if info, err := os.Stat(opts.Checkpoint); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("others can read the checkpoint: %v, %v", info, err)
		}
	})
}

func TestACheckpointRefusesAnotherCrawl(t *testing.T) {
	site := New(t, Pages{"/": "front"})
	first := crawl.Options{StartURLs: []string{site.URL}, Checkpoint: filepath.Join(t.TempDir(), "job.db")}
	crawlSite(t, site, first)
	first.Resume = true
	for named, change := range map[string]func(*crawl.Options){
		"Options.Resume":   func(o *crawl.Options) { o.Resume = false },
		"Options.MaxDepth": func(o *crawl.Options) { o.MaxDepth = new(1) },
		"Options.Strategy": func(o *crawl.Options) { o.Strategy = "all" },
		"start URLs":       func(o *crawl.Options) { o.StartURLs = []string{site.URL + "/other"} },
		"patterns":         func(o *crawl.Options) { o.Job = map[string]string{"patterns": "x"} },
	} {
		opts := first
		change(&opts)
		if _, err := crawl.New(t.Context(), opts); !errors.Is(err, crawl.ErrOptions) || !strings.Contains(err.Error(), named) {
			t.Errorf("error = %v, want one that names %s", err, named)
		}
	}
	crawlSite(t, site, first).wantPages(t, "/")
}
