package crawl_test

import (
	"errors"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

// failing serves page, but fault for as many requests as count, after the first few.
func failing(after, count int32, page, fault any) http.HandlerFunc {
	var asked atomic.Int32
	return By(func(*http.Request) any {
		if n := asked.Add(1); n > after && n <= after+count {
			return fault
		}
		return page
	})
}

var catalogue = Links(Numbered("/p/", 20)...)

// runToError returns the error of a run that is not expected to finish, and what it leaves.
func runToError(t *testing.T, site *Site, opts crawl.Options) (crawl.Counts, error) {
	t.Helper()
	opts.StartURLs = []string{site.URL + "/"}
	crawler, err := crawl.New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer crawler.Close()
	runErr := crawler.Run(t.Context(), nil)
	counts, err := crawler.Counts(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return counts, runErr
}

func TestAnOutageSpendsNoRetries(t *testing.T) {
	t.Parallel()
	hangUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for name, fault := range map[string]any{"502": Reply(502, ""), "429": Reply(429, ""), "reset": hangUp} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := crawlSite(t, New(t, Pages{"*": failing(5, 4, catalogue, fault)}), crawl.Options{Retries: new(0), Concurrency: 1})
			equal(t, "done and failed", [2]int{got.Done, got.Failed}, [2]int{21, 0})
		})
	}
}

func TestABrokenSectionIsNoOutage(t *testing.T) {
	t.Parallel()
	got := crawlSite(t, New(t, Pages{"/": catalogue, "*": Reply(502, "")}), crawl.Options{Retries: new(0)})
	equal(t, "failed", got.Failed, 20)
}

func TestGivingUpKeepsTheWork(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]any{"down": Reply(502, ""), "told to wait": Reply(429, "", "Retry-After", "86400")} {
		site := New(t, Pages{"*": failing(5, 1000, catalogue, fault)})
		opts := crawl.Options{Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, MaxWait: time.Second, Concurrency: 1}
		if counts, err := runToError(t, site, opts); !errors.Is(err, crawl.ErrGaveUp) || counts.Failed > 0 || counts.Queued != 16 {
			t.Errorf("%s: %+v, %v", name, counts, err)
		}
		site.Add(Pages{"*": catalogue})
		got := crawlSite(t, site, opts)
		equal(t, name+": done and failed", [2]int{got.Done, got.Failed}, [2]int{21, 0})
	}
}

func TestRetryFailedReplacesRecordsAndFollowsTheirLinks(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/a", "/b"), "/a": "a", "/b": Reply(500, "")})
	opts := crawl.Options{Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, Retries: new(0)}
	crawlSite(t, site, opts).wantError(t, "/b", "500")
	site.Add(Pages{"/b": Links("/c"), "/c": "c"})
	opts.RetryFailed = true
	got := crawlSite(t, site, opts)
	got.wantPages(t, "/", "/a", "/b", "/c")
	equal(t, "failed", got.Failed, 0)
	equal(t, "requests for a good page", len(site.Hits("/a")), 1)
}

func TestAPageIsRetriedForItsOwnRequests(t *testing.T) {
	t.Parallel()
	page := App(Links("/menu"), `fetch("/api").then((r) => r.ok && link("/drawn"))`)
	got := crawlSite(t, New(t, Pages{"/": page, "/api": failing(0, 1, "ok", Reply(500, "")), "*": "leaf"}), crawl.Options{})
	got.wantPages(t, "/", "/menu", "/drawn")
	equal(t, "incomplete after a passing fault", got.pages["/"].Incomplete, false)

	got = crawlSite(t, New(t, Pages{"/": page, "/api": Reply(500, ""), "*": "leaf"}), crawl.Options{Retries: new(1)})
	got.wantPages(t, "/", "/menu")
	equal(t, "incomplete after a lasting fault", got.pages["/"].Incomplete, true)
}

func TestAResumeRedoesAnAppThatNeverStarted(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "Loading<script src=/main.js></script>", "/main.js": Reply(503, ""), "/a": "a"})
	opts := crawl.Options{Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, Retries: new(0)}
	equal(t, "worked", crawlSite(t, site, opts).pages["/"].Worked(), false)
	site.Add(Pages{"/main.js": Script(`document.write("<a href=/a>")`)})
	crawlSite(t, site, opts).wantPages(t, "/", "/a")
}

func TestABrokenBeaconSoonCostsNoRetries(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/beacon": Reply(500, ""), "*": App(Links(Numbered("/p/", 6)...), `fetch("/beacon")`)})
	equal(t, "done", crawlSite(t, site, crawl.Options{Load: load.Options{Render: load.Always}}).Done, 7)
	equal(t, "loads of a later page", len(site.Hits("/p/3")), 1)
}

func TestALostLoginStopsTheCrawl(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": failing(5, 1000, catalogue, Redirect("/login")), "/login": "<form><input type=password></form>"})
	opts := crawl.Options{Concurrency: 1}
	opts.Load.Browser.Identity.Headers = http.Header{"Authorization": {"Bearer old"}}
	if counts, err := runToError(t, site, opts); !errors.Is(err, crawl.ErrLoginLost) || !strings.Contains(err.Error(), "/login") || counts.Done != 5 {
		t.Errorf("%+v, %v", counts, err)
	}
}

func TestTheRecordShowsThePageAfterItsClicks(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App(`<button id=more>More</button><div id=host></div>`,
		`more.onclick = () => { host.attachShadow({mode: "open"}).innerHTML = "<p>Sec" + "ond</p>"; more.remove() }`)})
	opts := crawl.Options{SaveHTML: true}
	opts.Load.Browser.Click = "#more"
	record := crawlSite(t, site, opts).pages["/"]
	if record.Text != "Second" || !strings.Contains(record.HTML, `<template shadowrootmode="open"><p>Second</p>`) {
		t.Errorf("text %q and HTML %s", record.Text, record.HTML)
	}
}
