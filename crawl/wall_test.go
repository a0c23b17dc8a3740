package crawl_test

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// walledSite shows the wall in place of every page, from its tenth request and for so many.
func walledSite(t *testing.T, wall any, requests int32) *Site {
	var asked atomic.Int32
	return New(t, Pages{"/robots.txt": Reply(404, ""), "*": By(func(r *http.Request) any {
		if n := asked.Add(1); n >= 10 && n < 10+requests {
			return wall
		}
		return article("of"+strings.Map(func(digit rune) rune { return digit + 'a' - '0' }, r.URL.Path[min(2, len(r.URL.Path)):]), Numbered("/p", 20)...)
	})})
}

func TestAWallIsWaitedOut(t *testing.T) {
	for name, wall := range map[string]any{
		"a notice":             "<title>Down for maintenance</title>We will be back at 10:30.",
		"in unknown words":     "<title>Huoltokatko</title>Palaamme pian.",
		"a vendor's challenge": Reply(202, "<p>One moment", "X-Amzn-Waf-Action", "challenge"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := crawlSite(t, walledSite(t, wall, 4), crawl.Options{Concurrency: 1, Retries: new(0)})
			equal(t, "pages", len(got.pages), 21)
			for path, r := range got.pages {
				equal(t, "the title of "+path, r.Title+r.Error, "Tea")
			}
		})
	}
}

func TestAWallThatStaysEndsTheRun(t *testing.T) {
	for wall, want := range map[string]error{"Your session has expired.": crawl.ErrLoginLost, "Down for maintenance.": crawl.ErrGaveUp} {
		opts := crawl.Options{StartURLs: []string{walledSite(t, wall, 1e6).URL}, Concurrency: 4, MaxWait: time.Second}
		opts.Load.Browser.Identity.Headers = http.Header{"Cookie": {"sid=ann"}}
		crawler, err := crawl.New(t.Context(), opts)
		if err != nil {
			t.Fatal(err)
		}
		err = crawler.Run(t.Context(), func(r *crawl.Record) error {
			equal(t, "the title of "+r.URL, r.Title, "Tea")
			return nil
		})
		if err := errors.Join(err, crawler.Close()); !errors.Is(err, want) {
			t.Errorf("%s gave %v", wall, err)
		}
	}
}

func TestAPageAboutMaintenanceIsNoWall(t *testing.T) {
	site := New(t, Pages{"/": article("front", "/care"), "/care": "<title>Maintenance</title>Descale the kettle monthly."})
	got := crawlSite(t, site, crawl.Options{})
	equal(t, "the page", got.pages["/care"].Title+got.pages["/care"].Error, "Maintenance")
}

func TestAStartThatReadsLikeANoticeIsIncomplete(t *testing.T) {
	for page, want := range map[string]bool{
		"<title>Tea</title>We are down for maintenance.":        true,
		"<title>Maintenance</title>Descale the kettle monthly.": false,
	} {
		got := crawlSite(t, New(t, Pages{"/": page}), crawl.Options{})
		equal(t, "incomplete, of "+page, got.pages["/"].Incomplete, want)
	}
}
