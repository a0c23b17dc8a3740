package httpapi

import (
	"encoding/base64"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestFormatsAndActionsInChromium(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/": `<!doctype html><html lang=en><title>Tea</title><meta name=description content="About tea"><meta property=og:site_name content=Shop>
			<nav><a href=/menu>Menu</a></nav><main style="height: 3000px"><h1>Tea</h1><p class=ad>Buy</p><img src=/a.png alt=Cup></main>
			<script>document.querySelector("main").insertAdjacentHTML("beforeend", '<p id=drawn data-id=7>Drawn by <a href="/script">script</a></p>')</script>`,
		"/form": App(`<main style="height: 3000px"><form><input id=q></form></main>`,
			`document.forms[0].onsubmit = (event) => { event.preventDefault(); document.forms[0].insertAdjacentHTML("afterend", "<p id=found>Found " + q.value) }`),
		"/gone": Reply(404, "<p>Not here"), "/data": Reply(200, "{}", "Content-Type", "image/gif"),
	})
	s := start(t, setup{public: []*Site{site}, warm: true})
	doc := s.scrape(site.URL, `, "excludeTags": [".ad"], "formats": ["markdown", "html", "rawHtml", "links", "images", "screenshot",
		{"type": "attributes", "selectors": [{"selector": "p", "attribute": "data-id"}]}]`)
	for _, c := range [][3]string{
		{*doc.Markdown, "Drawn by [script](" + site.URL + "/script)", "Menu"}, {*doc.Markdown, "# Tea", "Buy"},
		{doc.HTML, `<a href="` + site.URL + `/script">`, "<script"}, {doc.HTML, "<h1>Tea", "Buy"}, {doc.RawHTML, `<p id="drawn"`, "data-yoink"},
		{fmt.Sprint(site.Short(doc.Links...), site.Short(doc.Images...), doc.Attributes), "[/menu /script] [/a.png] [{{p data-id} [7]}]", "\n"},
		{fmt.Sprint(doc.Metadata), "description:About tea language:en og:site_name:Shop ogSiteName:Shop", "error"},
		{*s.scrape(site.URL, `, "onlyMainContent": false`).Markdown, "Menu", "<"},
		{*s.scrape(site.URL, `, "includeTags": ["h1", ".ad"]`).Markdown, "# Tea\n\nBuy", "Drawn"},
		{s.scrape(site.URL+"/data", "").Warning, "not a page", "Options."},
		{*s.scrape(site.URL+"/form", `, "waitFor": 10, "actions": [{"type": "click", "selector": "#q"}, {"type": "write", "text": "green "},
			{"type": "write", "text": "\"tea\""}, {"type": "press", "key": "Enter"}, {"type": "wait", "selector": "#found"}, {"type": "scroll", "direction": "down"},
			{"type": "executeJavascript", "script": "found.append(scrollY > 0 ? ' below' : '')"}, {"type": "scroll", "direction": "up"},
			{"type": "executeJavascript", "script": "found.append(' at ' + scrollY)"}]`).Markdown, `Found green "tea" below at 0`, "<"},
	} {
		if !strings.Contains(c[0], c[1]) || strings.Contains(c[0], c[2]) {
			t.Errorf("want %q and no %q in:\n%s", c[1], c[2], c[0])
		}
	}
	picture := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.TrimPrefix(doc.Screenshot, "data:image/png;base64,")))
	if size, err := png.DecodeConfig(picture); err != nil || size.Height != 720 {
		t.Errorf("the screenshot is %+v: %v", size, err)
	}
	s.expect(s.post("/v2/scrape", `{"url": %q}`, site.URL+"/gone"), 200, `"statusCode":404`, `"error":"HTTP 404`, "Not here")
	s.expect(s.post("/v2/scrape", `{"url": %q, "actions": [{"type": "write", "text": "x"}]}`, site.URL), 422, "SCRAPE_ACTION_ERROR", "no field has the focus")
	s.expect(s.post("/v1/extract", `{"url": %q, "exclude": ["menu"], "label": "x", "explain": true}`, site.URL), 200, `"text":"script"`, `"label":"x"`, `"reason":"exclude"`)
}

func plainSite(t *testing.T) *Site {
	site := New(t, Pages{
		"/robots.txt": Reply(200, "User-agent: *\nDisallow: /docs/secret", "Content-Type", "text/plain"),
		"/docs/":      "<title>Docs</title>" + Links("/docs/a", "/docs/a?page=2", "/docs/a#top", "/docs/gone", "/docs/secret", "/blog"),
		"/docs/a":     "<title>Apples</title>" + Links("/docs/deep"), "/docs/a?page=2": "<title>More apples</title>",
		"/docs/deep": "Deep", "/docs/listed": "Listed", "/blog": "Blog",
	})
	site.Add(Pages{"/sitemap.xml": Reply(200, `<urlset><url><loc>`+site.URL+`/docs/listed</loc></url><url><loc>`+site.URL+`/docs/secret</loc></url></urlset>`, "Content-Type", "text/xml")})
	return site
}

func TestACrawlHasEachPageOnceUnderItsBestAddress(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/guide/index.html", "/more"), "/more": After(100*time.Millisecond, Links("/guide/")), "*": "Guide"})
	s := start(t, setup{public: []*Site{site}})
	status, urls := s.finished(decoded[started](s, s.post("/v2/crawl", `{"url": %q, "sitemap": "skip"}`, site.URL+"/")).URL)
	if got := strings.Join(site.Short(urls...), " "); got != "/ /guide/ /more" || status.Total != 3 {
		t.Errorf("got %s, %+v", got, status)
	}
}

func TestCrawlAndMapOptions(t *testing.T) {
	t.Parallel()
	site := plainSite(t)
	s := start(t, setup{public: []*Site{site}})
	for options, want := range map[string]string{
		`"limit": 99`: "/docs/ /docs/a /docs/a?page=2 /docs/deep /docs/gone /docs/listed",
		`"limit": 1`:  "/docs/",
		`"sitemap": "skip", "ignoreQueryParameters": true, "maxDiscoveryDepth": 1`: "/docs/ /docs/a /docs/gone",
		`"sitemap": "only"`: "/docs/ /docs/listed",
		`"crawlEntireDomain": true, "excludePaths": ["^/docs/."]`: "/blog /docs/",
	} {
		job := decoded[started](s, s.post("/v2/crawl", `{"url": %q, %s}`, site.URL+"/docs/", options))
		status, urls := s.finished(job.URL)
		if got := strings.Join(site.Short(urls...), " "); got != want || status.Status != "completed" || status.Completed != len(urls) || status.Total != len(urls) {
			t.Errorf("%s: got %s, %+v", options, got, status)
		}
		if options == `"limit": 99` {
			s.expect(s.get(job.URL+"/errors"), 200, `/docs/gone","error":"HTTP 404`, `"robotsBlocked":["`+site.URL+`/docs/secret"]`)
			s.expect(s.send(t.Context(), "DELETE", job.URL, ""), 409, "completed")
		}
	}
	for options, want := range map[string]string{
		`"filterByPath": false`: "/blog /docs/ /docs/a /docs/deep /docs/listed",
		`"limit": 2`:            "/docs/ /docs/a", `"sitemap": "only"`: "/docs/listed", `"search": "apples"`: "/docs/a",
		`"sitemap": "skip", "ignoreQueryParameters": false`: "/docs/ /docs/a /docs/a?page=2 /docs/deep",
	} {
		var got []string
		for _, link := range decoded[mapped](s, s.post("/v2/map", `{"url": %q, %s}`, site.URL+"/docs/", options)).Links {
			got = append(got, site.Short(link.URL)...)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("map with %s: got %v", options, got)
		}
	}
}

func TestJobsOutliveARestartAndExpire(t *testing.T) {
	t.Parallel()
	slow, release := held("<p>Late")
	site := New(t, Pages{"/": Links("/slow"), "/slow": slow, "/never": Never})
	config := setup{public: []*Site{site}, dir: t.TempDir()}
	s := start(t, config)
	crawl := "/v2/crawl/" + decoded[started](s, s.post("/v2/crawl", `{"url": %q, "scrapeOptions": {"headers": {"X-Key": "secret"}}}`, site.URL)).ID
	batch := decoded[started](s, s.post("/v2/batch/scrape", `{"urls": [%q, "ftp://x"]}`, site.URL+"/never"))
	s.await("the crawl is stuck", func() bool { return len(site.Hits("/slow")) > 0 })
	if listed := s.get("/v2/crawl/active").body; !strings.Contains(listed, filepath.Base(crawl)) || strings.Contains(listed, "secret") || len(batch.InvalidURLs) != 1 {
		t.Errorf("active: %s, batch: %+v", listed, batch)
	}
	s.expect(s.send(t.Context(), "DELETE", batch.URL, ""), 200, "cancelled")
	s.stop()
	release()

	s = start(t, config)
	status, urls := s.finished(crawl)
	if hits := site.Hits("/slow"); status.Status != "completed" || len(urls) != 2 || len(site.Hits("/")) != 1 || hits[len(hits)-1].Header.Get("X-Key") != "secret" {
		t.Errorf("got %+v, %v, after %v", status, urls, site.Hits(""))
	}
	s.expect(s.get("/v2/batch/scrape/"+batch.ID), 200, `"status":"cancelled"`)
	s.stop()
	if kept := must(os.ReadFile(filepath.Join(config.dir, filepath.Base(crawl), "job.json"))); strings.Contains(string(kept), "secret") {
		t.Errorf("a job that is over keeps its headers: %s", kept)
	}

	config.keep = time.Millisecond
	s = start(t, config)
	s.expect(s.get(crawl), 404, "expires")
	s.await("only the lock is left", func() bool { return len(must(os.ReadDir(config.dir))) == 1 })
}

func TestADeadHostCostsABatchOnePage(t *testing.T) {
	t.Parallel()
	site, dead := New(t, Pages{"/": "Alive"}), New(t, Pages{"*": hangUp})
	s := start(t, setup{public: []*Site{site, dead}})
	s.expect(s.post("/v2/scrape", `{"url": %q}`, dead.URL), 422, "hung up")
	job := decoded[started](s, s.post("/v2/batch/scrape", `{"urls": [%q, %q]}`, site.URL, dead.URL))
	if status, urls := s.finished(job.URL); status.Status != "completed" || status.Completed != 1 || len(urls) != 1 {
		t.Errorf("got %+v", status)
	}
	s.expect(s.get(job.URL+"/errors"), 200, dead.URL, "hung up")
}

var hangUp = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
