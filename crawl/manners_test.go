package crawl_test

import (
	"compress/gzip"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestRobotsRulesAreReadThroughARedirect(t *testing.T) {
	site := New(t, Pages{
		"/robots.txt": Redirect("/rules"), "/rules": "User-agent: *\nDisallow: /no",
		"/": Links("/yes", "/no", "/moved"), "/moved": Redirect("/not-here"), "*": "leaf",
	})
	got := crawlSite(t, site, crawl.Options{})
	got.wantPages(t, "/", "/yes", "/moved")
	equal(t, "forbidden", got.Dropped["robots"], 2)
	equal(t, "requests for robots.txt", len(site.Hits("/robots.txt")), 1)
	crawlSite(t, site, crawl.Options{IgnoreRobots: true}).wantPages(t, "/", "/yes", "/no", "/moved")
}

func TestABrokenRobotsFileForbidsEverything(t *testing.T) {
	site := New(t, Pages{"/robots.txt": Reply(500, ""), "/": "front"})
	crawlSite(t, site, crawl.Options{Retries: new(0)}).wantError(t, "/", "Options.IgnoreRobots")
	equal(t, "requests", len(site.Hits("/")), 0)
}

// A slow machine can only lengthen a crawl, so the lower bound is safe.
func TestRateAndCrawlDelaySpaceRequests(t *testing.T) {
	t.Parallel()
	for robots, rate := range map[string]float64{"": 5, "User-agent: *\nCrawl-delay: 0.2": 0} {
		site := New(t, Pages{"/robots.txt": robots, "*": Links("/a", "/b", "/c")})
		start := time.Now()
		crawlSite(t, site, crawl.Options{Rate: rate}).wantPages(t, "/", "/a", "/b", "/c")
		if took := time.Since(start); took < 600*time.Millisecond {
			t.Errorf("with %q and a rate of %v, four pages took only %v", robots, rate, took)
		}
	}
}

func TestSitemaps(t *testing.T) {
	site := New(t, Pages{"/": "front", "/a": "a", "/sitemap.xml": "<urlset><url><loc>/a</loc></url></urlset>"})
	crawlSite(t, site, crawl.Options{Sitemap: true}).wantPages(t, "/", "/a")

	other := NewOther(t, Pages{})
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	if _, err := io.WriteString(packer, "<urlset><url><loc>/c</loc></url></urlset>"); errors.Join(err, packer.Close()) != nil {
		t.Fatal(err)
	}
	site.Add(Pages{
		"/robots.txt": "Sitemap: " + site.URL + "/index.xml\nSitemap: " + site.URL + "/more.xml.gz", "/b": "b", "/c": "c",
		"/more.xml.gz": Reply(200, packed.String(), "Content-Type", "application/gzip"),
		"/index.xml":   "<sitemapindex><sitemap><loc>/index.xml</loc></sitemap><sitemap><loc>/part.xml</loc></sitemap></sitemapindex>",
		"/part.xml":    "<urlset><url><loc>/b</loc></url><url><loc>" + other.URL + "</loc></url></urlset>",
	})
	got := crawlSite(t, site, crawl.Options{Sitemap: true})
	got.wantPages(t, "/", "/b", "/c")
	equal(t, "depth", got.pages["/b"].Depth, 1)
}

func TestAStartCanBeASitemapOrAFeed(t *testing.T) {
	site := New(t, Pages{"/a": "a", "/news": Reply(200, "<rss><channel><item><link>/a</link></item></channel></rss>", "Content-Type", "application/rss+xml")})
	crawlSite(t, site, crawl.Options{StartURLs: []string{site.URL + "/news"}}).wantPages(t, "/news", "/a")
}

func TestNofollow(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		site := New(t, Pages{
			"/": `<a rel="UGC nofollow" href=/no></a><a rel=nofollow href=/meta></a>` + Links("/meta", "/header", "/other"), "*": "leaf",
			"/meta": `<meta name=robots content=none>` + Links("/no1"), "/header": Reply(200, Links("/no2"), "X-Robots-Tag", "nofollow"),
			"/other": Reply(200, Links("/yes"), "X-Robots-Tag", "otherbot: nofollow"),
		})
		got := crawlSite(t, site, crawl.Options{ObeyNofollow: true, Load: mode})
		got.wantPages(t, "/", "/meta", "/header", "/other", "/yes")
		equal(t, "dropped", got.Dropped["nofollow"], 4)
	})
}

func TestRetries(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	site := New(t, Pages{
		"/": Links("/busy", "/broken", "/gone"), "/broken": Reply(500, ""),
		"/busy": By(func(*http.Request) any {
			if asked.Add(1) == 1 {
				return Reply(429, "", "Retry-After", "1")
			}
			return "ready"
		}),
	})
	var log strings.Builder
	got := crawlSite(t, site, crawl.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	equal(t, "the pause is explained", strings.Contains(log.String(), "a pause of 1s"), true)
	for path, want := range map[string]int{"/busy": 2, "/broken": 3, "/gone": 1} {
		equal(t, "requests for "+path, len(site.Hits(path)), want)
	}
	equal(t, "failed", got.Failed, 2)
	if hits := site.Hits("/busy"); len(hits) == 2 && hits[1].At.Sub(hits[0].At) < time.Second {
		t.Error("the retry came before Retry-After")
	}
}

// The slow host answers only once the fast one has been crawled to its end.
func TestASlowHostDoesNotHoldUpAFastOne(t *testing.T) {
	ended := make(chan struct{})
	end := sync.OnceFunc(func() { close(ended) })
	fast := NewOther(t, Pages{"/": Links("/1"), "/1": Links("/2"), "/2": By(func(*http.Request) any { end(); return "end" })})
	slow := New(t, Pages{"/": Links(append(Numbered("/", 20), fast.URL)...), "*": By(func(r *http.Request) any {
		select {
		case <-ended:
		case <-r.Context().Done():
		}
		return "late"
	})})
	got := crawlSite(t, slow, crawl.Options{Strategy: "all", Concurrency: 4, Retries: new(0)})
	equal(t, "done", got.Done, 24)
	equal(t, "failed", got.Failed, 0)
}
