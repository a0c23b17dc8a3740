package crawl_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestLimitCountsRequestsNewToTheQueue(t *testing.T) {
	site := New(t, Pages{"/": Links("/", "/a", "/a", "/b", "/c"), "*": "leaf"})
	got := crawlSite(t, site, crawl.Options{Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		return page.EnqueueLinks(ctx, extract.Options{Limit: 2})
	}}})
	got.wantPages(t, "/", "/a", "/b")
	equal(t, "links", len(got.pages["/"].Links), 4)
	equal(t, "over the limit", got.Dropped["limit"], 1)
}

func TestExtractLinksEnqueuesNothing(t *testing.T) {
	site := New(t, Pages{"/": Links("/a", "/b")})
	got := crawlSite(t, site, crawl.Options{Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		links, err := page.ExtractLinks(ctx, extract.Options{})
		return errors.Join(err, page.Save("links", len(links)))
	}}})
	got.wantPages(t, "/")
	equal(t, "data", fmt.Sprint(got.pages["/"].Data), "map[links:2]")
}

func TestEveryPartOfARequestTakesEffect(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		const userData = `{"id":12345678901234567890,"q":"<&>"}`
		site := New(t, Pages{"/": "front", "/search": App("<h1>found</h1>", "")})
		got := crawlSite(t, site, crawl.Options{Load: mode, Router: crawl.Router{
			Default: func(ctx context.Context, page *crawl.Page) error {
				return page.AddRequests(ctx, []*extract.Request{{
					URL: "/search", Method: "post", Headers: http.Header{"X-Job": {"7"}}, Payload: "q=1",
					Label: "results", UserData: json.RawMessage(userData),
				}}, crawl.AddOptions{})
			},
			Routes: map[string]crawl.Handler{"results": func(ctx context.Context, page *crawl.Page) error {
				text, _, err := page.Text(ctx, "h1")
				return errors.Join(err, page.Save("heading", text))
			}},
		}})
		got.wantPages(t, "/", "/search")
		record := got.pages["/search"]
		equal(t, "record", fmt.Sprintln(record.Label, string(record.UserData), record.Data, record.Depth, record.Source),
			fmt.Sprintln("results", userData, "map[heading:found]", 1, site.URL+"/"))
		equal(t, "requests", len(site.Hits("/search")), 1)
		for _, hit := range site.Hits("/search") {
			equal(t, "request", hit.Method+" "+hit.Body+" "+hit.Header.Get("X-Job"), "POST q=1 7")
		}
	})
}

func TestAFailedHandlerCostsAnAttemptAndHasNoEffect(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": "page"})
	var calls atomic.Int32
	got := crawlSite(t, site, crawl.Options{Retries: new(1), Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		err := errors.Join(page.Save("lost", true), page.AddRequests(ctx, []*extract.Request{{URL: "/lost"}}, crawl.AddOptions{}))
		if calls.Add(1) == 2 {
			panic("broken")
		}
		return errors.Join(err, errors.New("not yet"))
	}}})
	got.wantPages(t, "/")
	got.wantError(t, "/", "panicked: broken")
	equal(t, "calls", calls.Load(), 2)
	equal(t, "data", len(got.pages["/"].Data), 0)
}

func TestTheCrawlsFilterJudgesLinksAndAddedRequests(t *testing.T) {
	site := New(t, Pages{"/": Links("/a", "/secret/a"), "*": "leaf"})
	filter, err := filters.FromConfig(filters.Config{Exclude: []string{"secret"}})
	if err != nil {
		t.Fatal(err)
	}
	got := crawlSite(t, site, crawl.Options{Filter: filter, Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		return errors.Join(page.EnqueueLinks(ctx, extract.Options{}),
			page.AddRequests(ctx, []*extract.Request{{URL: "/b"}, {URL: "/secret/b"}}, crawl.AddOptions{}))
	}}})
	got.wantPages(t, "/", "/a", "/b")
}

func TestTabGivesAFullLoad(t *testing.T) {
	site := New(t, Pages{"/": "<title>plain</title>"})
	got := crawlSite(t, site, crawl.Options{Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		tab, err := page.Tab(ctx)
		if err != nil {
			return err
		}
		title, err := chromedp.Run(tab, chromedp.Evaluate[string]("document.title"))
		return errors.Join(err, page.Save("title", title))
	}}})
	equal(t, "data", fmt.Sprint(got.pages["/"].Data), "map[title:plain]")
	equal(t, "rendered", got.pages["/"].Rendered, "load")
}
