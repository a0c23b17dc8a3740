package crawl_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestFailedGetsEachPagesTypedErrorOnce(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/robots.txt": "User-agent: *\nDisallow: /no", "/": Links("/gone", "/away", "/never", "/hopeless", "/stuck"),
		"/gone": Reply(410, ""), "/away": Redirect("http://away.invalid/"), "/never": Never, "*": "page",
	})
	var failures sync.Map
	router := crawl.Router{
		Default: func(ctx context.Context, page *crawl.Page) error {
			if strings.HasSuffix(page.URL(), "/hopeless") {
				return fmt.Errorf("no price: %w", crawl.ErrNoRetry)
			}
			return page.EnqueueLinks(ctx, extract.Options{})
		},
		Failed: func(_ context.Context, request *extract.Request, err error) {
			if _, again := failures.Swap(site.Short(request.URL)[0], err); again || strings.Contains(err.Error(), "--") {
				t.Errorf("%s failed twice, or names a flag: %v", request.URL, err)
			}
		},
	}
	crawlSite(t, site, crawl.Options{
		StartURLs: []string{site.URL + "/", site.URL + "/no"}, Router: router, Retries: new(1), Load: load.Options{Browser: browser.Options{Timeout: 2 * time.Second}},
	})
	errorOf := func(path string) error {
		stored, _ := failures.Load(path)
		err, _ := stored.(error)
		return err
	}
	for path, want := range map[string]error{"/no": crawl.ErrRobots, "/never": crawl.ErrTimeout, "/hopeless": crawl.ErrNoRetry} {
		equal(t, fmt.Sprint(path, " has ", errorOf(path)), errors.Is(errorOf(path), want), true)
	}
	status, is := errors.AsType[*crawl.StatusError](errorOf("/gone"))
	equal(t, "a status", is && status.StatusCode == 410, true)
	redirect, is := errors.AsType[*crawl.RedirectError](errorOf("/away"))
	equal(t, "a redirect", is && redirect.URL == "http://away.invalid/" && redirect.Reason == extract.ReasonStrategy, true)
	equal(t, "requests for the hopeless page", len(site.Hits("/hopeless")), 1)
}

func TestAHandlerThatWaitsForAnAbsentElementTimesOut(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App("", "")})
	got := crawlSite(t, site, crawl.Options{HandlerTimeout: time.Second, Retries: new(0), Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		tab, err := page.Tab(ctx)
		if err != nil {
			return err
		}
		return chromedp.Do(tab, chromedp.WaitVisible("#absent"))
	}}})
	got.wantError(t, "/", "Options.HandlerTimeout")
}
