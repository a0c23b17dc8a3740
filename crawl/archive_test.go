package crawl_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func replaying(paths ...string) (opts crawl.Options) {
	opts.Load.Replay = paths
	return opts
}

// wantSameRecords compares all that does not depend on when, or by which link, a page was reached.
func wantSameRecords(t *testing.T, got, want result) {
	t.Helper()
	equal(t, "pages", len(got.pages), len(want.pages))
	for path, record := range want.pages {
		other := got.pages[path]
		if other == nil {
			t.Fatalf("%s is missing", path)
		}
		other.CrawledAt, other.Source = record.CrawledAt, record.Source
		if !reflect.DeepEqual(other, record) {
			t.Errorf("the replay gives\n%+v, and the crawl\n%+v", other, record)
		}
	}
}

func unpacked(t *testing.T, path string) string {
	t.Helper()
	zipped, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(reader)
	return string(text)
}

func TestAReplayGivesTheCrawlsRecords(t *testing.T) {
	t.Parallel()
	for name, serve := range map[string]func(testing.TB, Pages) *Site{"site.warc.gz": New, "site.wacz": NewTLS} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			other := NewOther(t, Pages{"/frame": App("", `get("/inner").then(link)`), "/inner": "/from-a-frame"})
			var turn atomic.Int32
			site := serve(t, Pages{
				"/": Links("/post", "/random", "/old", "/frame", "/worker", "/cursor", "/missing", "/jsonp"),
				"/post": App("", `for (const id of [1, 2]) fetch("/echo?_=" + Date.now(), {method: "POST", body: JSON.stringify({id})})
					.then((r) => r.text()).then((text) => document.getElementById("p" + id).append(text))`) + "<p id=p1><p id=p2>",
				"/random": App("", `get("/data?r=" + Math.random() + "&request=" + crypto.randomUUID()).then((text) => document.title = text)`),
				"/cursor": App("", `(async () => { for (const _ of [1, 2]) document.body.append(await get("/next")) })()`),
				"/jsonp": App("", `const name = "jQuery1_" + Date.now(); window[name] = (text) => document.title = text;
					document.body.append(Object.assign(document.createElement("script"), {src: "/padded?callback=" + name}))`),
				"/worker": App("", `new Worker("/worker.js").onmessage = (event) => link(event.data)`),
				"/frame":  `<iframe src="` + other.URL + `/frame"></iframe>`, "/old": Redirect("/new"), "/new": "<title>New</title>", "/data": "Data",
				"/worker.js": Script(`fetch("/data").then((r) => r.text()).then((text) => postMessage("//away.test/" + text))`),
				"/next":      By(func(*http.Request) any { return fmt.Sprint("part ", turn.Add(1), " ") }),
				"/padded":    By(func(r *http.Request) any { return Script(r.URL.Query().Get("callback") + `("Padded")`) }),
			})
			site.Add(Pages{"/echo": By(func(*http.Request) any { return fmt.Sprint("answer ", turn.Add(1)) })})
			opts := crawl.Options{Archive: filepath.Join(t.TempDir(), name)}
			opts.Load.Browser.Identity.Insecure = true
			live := crawlSite(t, site, opts)
			equal(t, "random", live.pages["/random"].Title, "Data")
			equal(t, "the worker's link", fmt.Sprint(live.pages["/worker"].Links), "["+strings.Split(site.URL, "//")[0]+"//away.test/Data]")
			before := len(site.Hits("")) + len(other.Hits(""))
			wantSameRecords(t, crawlSite(t, site, replaying(opts.Archive)), live)
			equal(t, "requests", len(site.Hits(""))+len(other.Hits("")), before)
		})
	}
}

func TestAnArchivingBrowserStillChecksCertificates(t *testing.T) {
	t.Parallel()
	site := NewTLS(t, Pages{"/": App("", "")})
	crawlSite(t, site, crawl.Options{Archive: filepath.Join(t.TempDir(), "a.wacz"), IgnoreRobots: true}).wantError(t, "/", "certificate")
}

func TestWhatAnArchiveLacksIsNeverInvented(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/":     App(`<button data-id=b7c41e90>More</button>`+Links("/unvisited"), `get("/item?id=a3f92d17"); onclick = (e) => get("/item?id=" + e.target.dataset.id).then((text) => document.title = text)`),
		"/item": "The first item",
	})
	opts := crawl.Options{Archive: filepath.Join(t.TempDir(), "a.warc.gz"), MaxPages: 1}
	crawlSite(t, site, opts)
	again := clicking("button")
	again.Load.Replay = []string{opts.Archive}
	got := crawlSite(t, site, again)
	got.wantError(t, "/unvisited", "not in the archive")
	if front := got.pages["/"]; !front.Incomplete || front.Title == "The first item" {
		t.Errorf("the front page is %+v", front)
	}
}

// It runs alone, since making the library's reader sets a global that writers read.
func TestAnArchiveIsValidAndHasWhatAPersonNeeds(t *testing.T) {
	picture := Reply(200, "\x89PNG the same picture", "Content-Type", "image/png")
	site := New(t, Pages{
		"/": `<link rel=stylesheet href=/a.css><link rel=icon href=/icon.png><img src=/1.png srcset="/2.png 2x"><p style="background: url('/3.png')">` +
			Links("/manual.pdf"),
		"/a.css": Reply(200, `@import "b.css";`, "Content-Type", "text/css"), "/manual.pdf": Reply(200, "%PDF the manual", "Content-Type", "application/pdf"),
		"/b.css": Reply(200, `@font-face { src: url(font.woff2) }`, "Content-Type", "text/css"), "*": picture,
	})
	path := filepath.Join(t.TempDir(), "a.warc.gz")
	equal(t, "way", crawlSite(t, site, crawl.Options{Archive: path}).pages["/"].Rendered, "http")
	text := unpacked(t, path)
	for _, asset := range []string{"/a.css", "/b.css", "/font.woff2", "/icon.png", "/1.png", "/2.png", "/3.png"} {
		equal(t, asset, strings.Contains(text, "WARC-Target-URI: "+site.URL+asset), true)
	}
	equal(t, "copies of the picture", strings.Count(text, "the same picture"), 1)
	equal(t, "has the file", strings.Contains(text, "the manual"), true)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("others can read it: %v, %v", info.Mode(), err)
	}
	reader, err := gowarc.NewWarcFileReader(path, 0, gowarc.WithStrictValidation())
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	for record, err := range reader.Records() {
		if err != nil || len(record.Validation) > 0 {
			t.Fatalf("at byte %d: %v %v", record.Offset, err, record.Validation)
		}
		_ = record.Close()
	}
}

func TestAnArchiveHoldsNoLoginAndStillReplays(t *testing.T) {
	t.Parallel()
	const token = "eyJhbGciOiJIUzI1NiJ9.eyJuYW1lIjoiQW5uIn0.c2lnbmF0dXJlLW9mLWs3"
	site := New(t, Pages{
		"*": App(`<script src=/app.js></script>`, ""), "/session": Reply(200, token, "Set-Cookie", "sid=k7session; HttpOnly"),
		"/app.js": Reply(200, `async function draw() {
			if (!localStorage.token) {
				document.body.innerHTML = "<input id=user><input type=password><button>Go</button>";
				onclick = async (e) => e.target.localName == "button" && draw(localStorage.token = await (await fetch("/session", {method: "POST", body: "k7password"})).text());
				return;
			}
			const orders = await (await fetch("/orders?key=" + localStorage.token, {headers: {Authorization: "Bearer " + localStorage.token}})).json();
			document.body.innerHTML = "<b id=me>" + JSON.parse(atob(localStorage.token.split(".")[1])).name + "</b> " + orders.count;
		}
		onload = draw`, "Content-Type", "text/javascript", "Cache-Control", "max-age=600"),
		"/orders": Reply(200, `{"count": 3, "echo": "k7session k7apikey", "refresh_token": "k7refresh0123456789"}`, "Content-Type", "application/json"),
	})
	opts := crawl.Options{Archive: filepath.Join(t.TempDir(), "a.warc.gz"), Login: &crawl.Login{
		URL: site.URL + "/sign-in", Until: "#me",
		Steps: []crawl.Step{{Fill: "#user", With: "ann"}, {Fill: "[type=password]", With: "k7password"}, {Click: "button"}},
	}}
	opts.Load.Browser.Identity.Headers = http.Header{"X-Api-Key": {"k7apikey"}}
	live := crawlSite(t, site, opts)
	equal(t, "text", live.pages["/"].Text, "Ann 3")
	text := unpacked(t, opts.Archive)
	for _, secret := range []string{"k7session", "k7apikey", "k7password", "k7refresh", token[strings.LastIndex(token, "."):], "URI: " + site.URL + "/s"} {
		equal(t, "holds "+secret, strings.Contains(text, secret), false)
	}
	opts.Load.Replay, opts.Archive = []string{opts.Archive}, ""
	wantSameRecords(t, crawlSite(t, site, opts), live)
}

func TestAResumeMendsATornArchive(t *testing.T) {
	t.Parallel()
	site, dir := New(t, Pages{"/": Links("/a", "/b"), "*": "<title>Page</title>"}), t.TempDir()
	opts := crawl.Options{Archive: filepath.Join(dir, "a.warc.gz"), Checkpoint: filepath.Join(dir, "job.db"), Resume: true, MaxPages: 2}
	crawlSite(t, site, opts)
	whole, err := os.ReadFile(opts.Archive)
	if err == nil {
		err = errors.Join(os.Remove(opts.Archive), os.WriteFile(opts.Archive+".partial", append(whole, whole[:40]...), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	opts.MaxPages = 0
	live := crawlSite(t, site, opts)
	wantSameRecords(t, crawlSite(t, site, replaying(opts.Archive)), live)
}

func TestARunThatReadsNothingKeepsTheEarlierArchive(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<title>Yesterday</title>"})
	opts := crawl.Options{Archive: filepath.Join(t.TempDir(), "a.wacz"), Retries: new(0)}
	crawlSite(t, site, opts)
	site.Add(Pages{"/": Reply(500, "down")})
	crawlSite(t, site, opts)
	equal(t, "title", crawlSite(t, site, replaying(opts.Archive)).pages["/"].Title, "Yesterday")
}

// The fixture is never made again: it stands for the archives that users have. Its app shows the time and a price that it posts for.
func TestAnArchiveOfTheFirstFormatReplaysAtItsOwnTime(t *testing.T) {
	t.Parallel()
	opts := replaying("testdata/archive-v1.wacz")
	opts.StartURLs, opts.Fields = []string{"http://shop.test/"}, map[string]fields.Field{"price": {Selector: "b"}, "now": {Selector: "time"}}
	got := crawlSite(t, &Site{URL: "http://shop.test"}, opts)
	got.wantPages(t, "/", "/kettle")
	equal(t, "price", got.pages["/kettle"].Data["price"], "21")
	now, err := time.Parse(time.RFC3339, fmt.Sprint(got.pages["/kettle"].Data["now"]))
	if captured := time.Date(2026, 12, 31, 3, 10, 9, 0, time.UTC); err != nil || now.Sub(captured).Abs() > time.Minute {
		t.Errorf("the page's clock says %v, %v", now, err)
	}
}

func TestAPageReplaysWithoutThePageThatFilledItsCache(t *testing.T) {
	t.Parallel()
	app := App(Links("/second"), `(async () => {
		const text = await get(localStorage.getItem("modules") ? "/rest" : "/all");
		localStorage.removeItem("modules");
		localStorage.setItem("modules", "m".repeat(1e5));
		document.title = text + " " + localStorage.getItem("modules").length;
	})()`)
	site, path := New(t, Pages{"/": app, "/second": app, "/all": "loaded", "/rest": "loaded"}), filepath.Join(t.TempDir(), "site.warc.gz")
	crawlSite(t, site, crawl.Options{Archive: path})
	equal(t, "requests that depend on the first page", len(site.Hits("/rest")), 0)
	opts := replaying(path)
	opts.StartURLs = []string{site.URL + "/second"}
	equal(t, "title", crawlSite(t, site, opts).pages["/second"].Title, "loaded 100000")
}
