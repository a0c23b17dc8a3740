package crawl_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func clicking(selector string) crawl.Options {
	return crawl.Options{Router: crawl.Router{DefaultSpec: crawl.Spec{Steps: []crawl.Step{{Click: selector}}}}}
}

func TestAStepThatHasSentSomethingIsNotDoneAgain(t *testing.T) {
	t.Parallel()
	for name, page := range map[string]string{
		"a later request fails": App("<button>Send</button>"+Links("/"),
			`document.querySelector("button").onclick = () => fetch("/order", {method: "POST"}).then(() => get("/broken"))`),
		"the form's answer fails": `<form method=post action=/order><button>Send</button></form>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := New(t, Pages{"/": page, "/order": Redirect("/broken"), "/broken": Reply(503, "down")})
			record := crawlSite(t, site, clicking("button")).pages["/"]
			equal(t, "orders", len(site.Hits("/order")), 1)
			equal(t, "says that it is not right", record.Incomplete || record.Error != "", true)
		})
	}
}

func TestAStepThatHasSentSomethingIsNotDoneAgainAfterAStop(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/order": Never, "/": App("<button>Send</button>", `onclick = () => fetch("/order", {method: "POST"})`)})
	opts := clicking("button")
	opts.StartURLs, opts.Checkpoint, opts.Resume = []string{site.URL + "/"}, filepath.Join(t.TempDir(), "job.db"), true
	crawler, err := crawl.New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	site.Add(Pages{"/order": By(func(*http.Request) any { stop(); return Never })})
	_ = crawler.Run(ctx, nil)
	_ = crawler.Close()
	crawlSite(t, site, opts).wantError(t, "/", "not tried again")
	equal(t, "orders", len(site.Hits("/order")), 1)
}

func TestAStepThatHasSentSomethingIsNotDoneAgainAfterAKill(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App("<button>Send</button>", `onclick = () => fetch("/order", {method: "POST"})`)})
	opts := clicking("button")
	opts.Checkpoint, opts.Resume = filepath.Join(t.TempDir(), "job.db"), true
	running, killed := opts.Checkpoint, filepath.Join(t.TempDir(), "job.db")
	// The files as they are when the order arrives are what a kill would leave.
	site.Add(Pages{"/order": By(func(*http.Request) any {
		for _, ending := range []string{"", "-wal"} {
			content, _ := os.ReadFile(running + ending)
			_ = os.WriteFile(killed+ending, content, 0o600)
		}
		return "thanks"
	})})
	equal(t, "error", crawlSite(t, site, opts).pages["/"].Error, "")
	site.Add(Pages{"/order": "thanks"})
	opts.Checkpoint = killed
	for range 2 {
		crawlSite(t, site, opts).wantError(t, "/", "not tried again")
	}
	equal(t, "orders", len(site.Hits("/order")), 1)
	opts.RetryFailed = true
	equal(t, "error after RetryFailed", crawlSite(t, site, opts).pages["/"].Error, "")
	equal(t, "orders after RetryFailed", len(site.Hits("/order")), 2)
}

func TestARequestThatHasNeverWorkedRepeatsOnePage(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 12)
	site := New(t, Pages{"/": Links(paths...), "/beacon": Reply(500, ""), "*": App(Links("/"), `fetch("/beacon")`)})
	got := crawlSite(t, site, crawl.Options{})
	for _, path := range paths {
		equal(t, path+" is incomplete", got.pages[path].Incomplete, true)
	}
	equal(t, "loads", len(site.Hits("/beacon")), len(paths)+crawl.DefaultRetries)
}

func TestPagesThatWaitedForARequestAreRetriedOnceItWorks(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 4)
	var asked atomic.Int32
	data := By(func(*http.Request) any {
		if asked.Add(1) <= 4 {
			return Reply(500, "")
		}
		return "there"
	})
	site := New(t, Pages{"/": Links(paths...), "/data": data, "*": App(Links("/"), `get("/data").then((text) => document.title = text)`)})
	got := crawlSite(t, site, crawl.Options{Retries: new(4)})
	for _, path := range paths {
		equal(t, path, got.pages[path].Title, "there")
	}
}

func TestStorageOutlastsAResume(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/": App(Links("/a"), `localStorage.currency = "EUR"; sessionStorage.user = "Ann"; localStorage.gone = 1; delete localStorage.gone`),
		"*": App("", `document.title = [localStorage.currency, sessionStorage.user, localStorage.gone].join()`),
	})
	opts := crawl.Options{Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, MaxPages: 1}
	crawlSite(t, site, opts).wantPages(t, "/")
	opts.MaxPages = 0
	equal(t, "title", crawlSite(t, site, opts).pages["/a"].Title, "EUR,Ann,")
}

func TestACheckpointKeepsOnlyWhatTheCrawlUsed(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App(Links("/a"), `document.cookie = "seen=1"`), "/a": App("", `document.title = localStorage.token`)})
	opts := crawl.Options{Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, MaxPages: 1}
	opts.Load.Browser.Identity.StorageState = WriteFile(t, "state.json", `{"cookies": [
		{"name": "sid", "value": "ours", "domain": "127.0.0.1", "path": "/", "expires": -1},
		{"name": "sid", "value": "unrelated", "domain": ".mail.example", "path": "/", "expires": 4102444800}
	], "origins": [
		{"origin": "`+site.URL+`", "localStorage": [{"name": "token", "value": "t1"}]},
		{"origin": "https://mail.example", "localStorage": [{"name": "token", "value": "unrelated"}]}
	]}`)
	crawlSite(t, site, opts)
	stored, err := os.ReadFile(opts.Checkpoint)
	if err != nil || bytes.Contains(stored, []byte("unrelated")) {
		t.Errorf("the checkpoint has another site's secret, or %v", err)
	}
	opts.MaxPages, opts.Load.Browser.Identity.StorageState = 0, ""
	equal(t, "token", crawlSite(t, site, opts).pages["/a"].Title, "t1")
	equal(t, "has the session", strings.Contains(site.Hits("/a")[0].Header.Get("Cookie"), "sid=ours"), true)
}

func TestRefererIsWhatABrowserSends(t *testing.T) {
	t.Parallel()
	inEachMode(t, func(t *testing.T, mode load.Options) {
		other := NewOther(t, Pages{"*": "other"})
		site := New(t, Pages{
			"/": Links("/quiet", "/file.pdf", "/away", other.URL+"/direct") + `<a href=/private rel=noreferrer>a</a><script src=/away.js></script>` +
				`<script src=/own.js></script><a href=/own-policy referrerpolicy=no-referrer>b</a>`,
			"/quiet": `<meta name=referrer content=no-referrer>` + Links("/after"), "/file.pdf": Reply(200, "%PDF", "Content-Type", "application/pdf"),
			"/away": Redirect(other.URL + "/redirected"), "/away.js": Redirect(other.URL + "/a.js"), "/own.js": Script(""), "*": "fine",
		})
		mode.Browser.Identity.Headers = http.Header{"X-Team": {"blue"}}
		start := site.URL + "/?invite=secret"
		crawlSite(t, site, crawl.Options{
			StartURLs: []string{start}, Strategy: "all", IgnoreRobots: true, Download: []string{"*.pdf"}, DownloadDir: t.TempDir(), Load: mode,
		})
		want := map[string]string{"/?invite=secret": "", "/quiet": start, "/file.pdf": start, "/private": "", "/own-policy": "", "/after": ""}
		if mode.Render != load.Never {
			want["/own.js"] = start
		}
		for path, referer := range want {
			equal(t, path, site.Hits(path)[0].Header.Get("Referer"), referer)
		}
		for _, hit := range other.Hits("") {
			if hit.Path != "/favicon.ico" {
				equal(t, "another host's "+hit.Path, hit.Header.Get("Referer"), site.URL+"/")
			}
		}
	})
}

func TestAPrivateStartOpensNothingToAPublicOne(t *testing.T) {
	t.Parallel()
	inEachMode(t, func(t *testing.T, mode load.Options) {
		const public, inside = "http://shop.example", "http://10.0.0.7"
		// Every request ends at the proxy, so neither address is dialled.
		proxy := New(t, Pages{
			public + "/":      Links(inside+"/link", "/moved") + `<script src="` + inside + `/script"></script>`,
			public + "/moved": Redirect(inside + "/redirect"), inside + "/": Links("/own"), inside + "/own": "ours",
		})
		mode.Browser.Identity.Proxy = proxy.URL
		got := crawlSite(t, proxy, crawl.Options{StartURLs: []string{inside, public}, Strategy: "all", Load: mode})
		got.wantPages(t, public+"/", public+"/moved", inside+"/", inside+"/own")
		for _, path := range []string{"/link", "/script", "/redirect"} {
			equal(t, "requests for "+path, len(proxy.Hits(inside+path)), 0)
		}
	})
}
